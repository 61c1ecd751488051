/*
 * From its third frame on, it swaps in the state that TEST_STATE names, and prints what became of
 * that. It leaves the last frame, as the swap left it, in shown.ppm.
 */
#include "tests/programs/support/observe.h"
#include "tests/programs/support/scene.h"

#include <stdio.h>

enum {
    FIRST_ODD_FRAME = 3,
    LAST_FRAME = 8,
    GUESSED_NAMES = 40,
    ALL_UNITS = 32,
    /* Of desktop GL */
    ALPHA_TEST = 0x0BC0,
    COLOR_LOGIC_OP = 0x0BF2,
    CLIP_DISTANCE = 0x3000,
    LINE = 0x1B01,
    FILL = 0x1B02,
};

static GLuint texture;
static GLuint framebuffer;
static GLuint buffer;
static GLuint query;
static GLuint recording;

static void set_up(void) {
    texture = paint_new_texture(8, 8, 0x00ff00);
    framebuffer = paint_new_framebuffer(texture);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    buffer = paint_new_buffer(GL_TRANSFORM_FEEDBACK_BUFFER, 4096, NULL);
    glGenQueries(1, &query);
    recording = paint_program(NULL, NULL);
    glTransformFeedbackVaryings(recording, 1, (const char *[]){"gl_Position"}, GL_SEPARATE_ATTRIBS);
    paint_link(recording);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
}

static void switch_all(const GLenum *names, size_t count, bool is_on) {
    for (size_t i = 0; i < count; i++) {
        printf("%d", glIsEnabled(names[i]));
        (is_on ? glEnable : glDisable)(names[i]);
    }
}

static void set_everything(bool is_on) {
    static const GLenum switches[] = {GL_RASTERIZER_DISCARD, GL_SCISSOR_TEST, GL_STENCIL_TEST,
                                      GL_DEPTH_TEST, GL_CULL_FACE};
    static const GLenum of_desktop[] = {COLOR_LOGIC_OP, CLIP_DISTANCE, ALPHA_TEST};
    printf("alpha %x ", observe_integer(GL_BLEND_EQUATION_ALPHA));
    switch_all(switches, COUNT_OF(switches), is_on);
    if (scene_is_told("TEST_API", "compat")) {
        switch_all(of_desktop, COUNT_OF(of_desktop), is_on);
    }
    glCullFace(GL_FRONT_AND_BACK);
    glDepthFunc(GL_NEVER);
    glStencilFunc(GL_NEVER, 0, 0);
    glScissor(1, 1, 2, 2);
    glViewport(1, 1, 2, 2);
    glBlendFuncSeparate(GL_ZERO, GL_SRC_COLOR, GL_DST_ALPHA, GL_ONE);
    glBlendEquationSeparate(GL_MAX, GL_MIN);
    glColorMask(!is_on, true, !is_on, true);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, is_on ? 7 : 0);
    glActiveTexture(is_on ? GL_TEXTURE3 : GL_TEXTURE0);
    glBindFramebuffer(GL_FRAMEBUFFER, is_on ? framebuffer : 0);
    if (is_on) {
        glEnable(GL_FLOAT);
    }
}

static void close_query(bool is_on) {
    GLuint passed = 0;
    if (is_on) {
        glBeginQuery(GL_ANY_SAMPLES_PASSED, query);
        glEndQuery(GL_ANY_SAMPLES_PASSED);
        glGetQueryObjectuiv(query, GL_QUERY_RESULT, &passed);
    }
}

static void open_query(bool is_on) {
    GLuint passed = 0;
    if (is_on) {
        glBeginQuery(GL_ANY_SAMPLES_PASSED, query);
        return;
    }
    glEndQuery(GL_ANY_SAMPLES_PASSED);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &passed);
    printf("passed %u", passed);
}

static void record_vertices(bool is_on) {
    if (is_on) {
        glUseProgram(recording);
        glBeginTransformFeedback(GL_TRIANGLES);
    } else {
        glEndTransformFeedback();
    }
}

static void use_doomed_program(bool is_on) {
    static GLuint program;
    if (!is_on) {
        printf("in use %d", (GLuint)observe_integer(GL_CURRENT_PROGRAM) == program);
        return;
    }
    program = paint_program(NULL, NULL);
    glUseProgram(program);
    if (scene_is_told("TEST_STATE", "deleted-program")) {
        glDeleteProgram(program);
        return;
    }
    glTransformFeedbackVaryings(program, 1, (const char *[]){"missing"}, GL_SEPARATE_ATTRIBS);
    glLinkProgram(program);
}

static void blend_one_buffer(bool is_on) {
    printf("%d%d", glIsEnabledi(GL_BLEND, 0), glIsEnabledi(GL_BLEND, 1));
    (is_on ? glEnablei : glDisablei)(GL_BLEND, 1);
}

static void fill_every_unit(bool is_on) {
    for (GLenum unit = ALL_UNITS; unit-- > 0;) {
        glActiveTexture(GL_TEXTURE0 + unit);
        printf("%d", observe_integer(GL_TEXTURE_BINDING_2D));
        glBindTexture(GL_TEXTURE_2D, is_on ? texture : 0);
    }
}

static void unpack_from_buffer(bool is_on) {
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, is_on ? buffer : 0);
}

static void draw_lines(bool is_on) {
    ((void (*)(GLenum, GLenum))eglGetProcAddress("glPolygonMode"))(GL_FRONT_AND_BACK,
                                                                   is_on ? LINE : FILL);
}

static void choose_names(bool is_on) {
    for (GLuint name = texture + 1; name < GUESSED_NAMES; name++) {
        glBindTexture(GL_TEXTURE_2D, name);
        GLint filter = 0;
        glGetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, &filter);
        printf("%x ", filter);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, is_on ? GL_LINEAR : GL_NEAREST);
    }
}

static void ask_of_names(bool is_on) {
    for (GLuint name = 1; is_on && name < GUESSED_NAMES; name++) {
        printf("%d%d%d", glIsTexture(name), glIsProgram(name), glIsVertexArray(name));
    }
}

/* As an app does that deletes a name twice. What it makes next may get that name. */
static void delete_stale_names(bool is_on) {
    static GLuint made;
    for (GLuint name = texture + 1; is_on && name < GUESSED_NAMES; name++) {
        glDeleteTextures(1, &name);
    }
    made = is_on ? paint_new_texture(2, 2, 0) : made;
    GLint width = 0;
    glBindTexture(GL_TEXTURE_2D, made);
    glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &width);
    glBindTexture(GL_TEXTURE_2D, 0);
    printf("width %d", width);
}

static const struct {
    const char *name;
    void (*set)(bool is_on);
} states[] = {
    {"everything", set_everything},
    {"closed-query", close_query},
    {"open-query", open_query},
    {"feedback", record_vertices},
    {"deleted-program", use_doomed_program},
    {"unlinked-program", use_doomed_program},
    {"indexed", blend_one_buffer},
    {"every-unit", fill_every_unit},
    {"unpack-buffer", unpack_from_buffer},
    {"lines", draw_lines},
    {"chosen-names", choose_names},
    {"asked-names", ask_of_names},
    {"stale-names", delete_stale_names},
};

static void set_state(int frame, bool is_on) {
    for (size_t i = 0; frame >= FIRST_ODD_FRAME && i < COUNT_OF(states); i++) {
        if (scene_is_told("TEST_STATE", states[i].name)) {
            states[i].set(is_on);
            puts("");
        }
    }
}

static void draw(int frame) {
    (void)frame;
    paint_clear(0x4080c0);
    paint_fill((struct area){0, 0, 0.1F, 0.5F}, 0xffffff);
    paint_use_flat(WHOLE_AREA, 0);
}

static void present(int frame) {
    set_state(frame, true);
    scene_swap();
    if (scene_is_told("TEST_STATE", "everything")) {
        printf("pending %x ", glGetError());
        printf("state %08x\n", observe_state());
    }
    set_state(frame, false);
    paint_use_flat(WHOLE_AREA, 0);
    if (frame == LAST_FRAME) {
        observe_save_pixels("shown.ppm", scene_width, scene_height);
    }
}

const struct scene scene = {set_up, draw, present};
