/* As keeps_results, with glBegin, display lists, and the selection and feedback buffers. */
#define PAINT_ON_DESKTOP
#include "tests/programs/support/observe.h"
#include "tests/programs/support/scene.h"

#include <stdio.h>

enum {
    SIDE = 16
};

enum image {
    CANVAS,
    LIST_CANVAS,
    SAMPLED_BY_LIST,
    COPIED_BY_LIST,
    COPY,
    REDRAWN,
    COUNTED,
    CONDITIONAL_CANVAS,
    IMAGE_COUNT,
};

static GLuint textures[IMAGE_COUNT];
static GLuint framebuffers[IMAGE_COUNT];
static GLuint sampling_list;
static GLuint copying_list;
static GLuint query;

static void draw_square(void) {
    static const GLfloat corners[][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    glBegin(GL_QUADS);
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        glTexCoord2fv(corners[i]);
        glVertex2f(corners[i][0] / 2, corners[i][1] / 2);
    }
    glEnd();
}

static void set_up(void) {
    glDisableVertexAttribArray(0);
    for (enum image image = 0; image < IMAGE_COUNT; image++) {
        textures[image] = paint_new_texture(SIDE, SIDE, 0x102030);
        framebuffers[image] = paint_new_framebuffer(textures[image]);
    }
    glGenQueries(1, &query);
    sampling_list = glGenLists(2);
    glNewList(sampling_list, GL_COMPILE);
    glEnable(GL_TEXTURE_2D);
    glBindTexture(GL_TEXTURE_2D, textures[SAMPLED_BY_LIST]);
    draw_square();
    glBindTexture(GL_TEXTURE_2D, 0);
    glDisable(GL_TEXTURE_2D);
    glEndList();
    copying_list = sampling_list + 1;
    glNewList(copying_list, GL_COMPILE);
    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, SIDE, SIDE);
    glEndList();
}

static void bind(enum image image) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[image]);
    glViewport(0, 0, SIDE, SIDE);
}

static void redraw(enum image image) {
    bind(image);
    paint_clear(0x204060);
    draw_square();
}

static void print_image(const char *title, enum image image) {
    bind(image);
    printf("%s %08x\n", title, observe_pixels(SIDE, SIDE));
}

/* The canvas gets its stroke only if a pass that is redrawn has made pixels. */
static void stroke_if_seen(void) {
    glBeginQuery(GL_SAMPLES_PASSED, query);
    redraw(COUNTED);
    glEndQuery(GL_SAMPLES_PASSED);
    bind(CONDITIONAL_CANVAS);
    glBeginConditionalRender(query, GL_QUERY_WAIT);
    draw_square();
    glEndConditionalRender();
    print_image("kept conditional_canvas", CONDITIONAL_CANVAS);
}

/* By arrays too, since sampling issues only those again. */
static void print_render_mode(const char *title, GLenum mode) {
    static const GLfloat corners[][2] = {{0, 0}, {0.4F, 0}, {0, 0.4F}};
    static GLfloat feedback[1024];
    static GLuint hits[64];
    glFeedbackBuffer(COUNT_OF(feedback), GL_2D, feedback);
    glSelectBuffer(COUNT_OF(hits), hits);
    glRenderMode(mode);
    glInitNames();
    glPushName(1);
    draw_square();
    glPushName(2);
    glBindBuffer(GL_ARRAY_BUFFER, 0);
    glEnableClientState(GL_VERTEX_ARRAY);
    glVertexPointer(2, GL_FLOAT, 0, corners);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    printf("%s %d\n", title, glRenderMode(GL_RENDER));
}

static void draw(int frame) {
    glLoadIdentity();
    glTranslatef((GLfloat)(frame % 4) / 2 - 1, (GLfloat)(frame / 4 % 4) / 2 - 1, 0);
    glColor3f(1, 0.25F, (GLfloat)(frame % 8) / 8);
    bind(CANVAS);
    draw_square();
    print_image("kept canvas", CANVAS);
    redraw(SAMPLED_BY_LIST);
    bind(LIST_CANVAS);
    glCallList(sampling_list);
    print_image("kept sampled_by_list", LIST_CANVAS);
    redraw(COPIED_BY_LIST);
    glBindTexture(GL_TEXTURE_2D, textures[COPY]);
    glCallList(copying_list);
    print_image("kept copied_by_list", COPY);
    stroke_if_seen();
    redraw(REDRAWN);
    print_image("redrawn offscreen_pass", REDRAWN);

    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glViewport(0, 0, scene_width, scene_height);
    paint_clear(0x000080);
    print_render_mode("kept feedback", GL_FEEDBACK);
    print_render_mode("kept selection", GL_SELECT);
    draw_square();
}

const struct scene scene = {set_up, draw, .never_rests = true};
