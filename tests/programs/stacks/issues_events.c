/* Each kind of event from a function of its own. Tests find a line by the comment at its end. */
#include "tests/programs/support/scene.h"

static GLuint framebuffer;
static GLuint compute;
static GLuint costly;
static GLuint labelled;

static void set_up(void) {
    framebuffer = paint_new_framebuffer(paint_new_texture(8, 8, 0x0000ff));
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    compute = glCreateProgram();
    paint_attach(compute, GL_COMPUTE_SHADER,
                 "#version 310 es\nlayout(local_size_x = 1) in; void main() {}");
    paint_link(compute);
    costly = paint_costly_program(scene_told_number("TEST_TURNS", 1));
    labelled = paint_program(NULL, NULL);
    glObjectLabel(GL_PROGRAM, labelled, -1, "Crosshair");
}

static void wipe(void) {
    glClear(GL_COLOR_BUFFER_BIT); /* clear */
}

static void draw_sky(void) {
    paint_use_flat(WHOLE_AREA, 0x4080ff);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4); /* sky */
    paint_use_flat((struct area){0, 0, 1, 0.2F}, 0xffffff);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4); /* cloud */
}

__attribute__((always_inline)) static inline void draw_leaf(void) {
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4); /* leaf </script> "\" %s%n */
}

static void draw_tree(void) {
    paint_use_flat((struct area){0.1F, 0.4F, 0.2F, 0.5F}, 0x208020);
    draw_leaf(); /* tree */
}

static void draw_fog(void) {
    glUseProgram(costly);
    glUniform4f(glGetUniformLocation(costly, "area"), 0, 0.5F, 1, 0.5F);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4); /* fog */
}

static void simulate(void) {
    glUseProgram(compute);
    glDispatchCompute(1, 1, 1); /* dispatch */
}

static void show_map(void) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glBlitFramebuffer(0, 0, 8, 8, 0, 0, 8, 8, GL_COLOR_BUFFER_BIT, GL_NEAREST); /* blit */
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
}

/* Questions that are alike are kept as one call, unless their errors come from two places. */
static void blunder(void) {
    glEnable(GL_TEXTURE0);    /* bad enable */
    glIsEnabled(GL_TEXTURE0); /* bad question */
    glIsEnabled(GL_TEXTURE0); /* same question */
    glGetError();
}

static void draw(int frame) {
    (void)frame;
    wipe();
    draw_sky(); /* calls sky */
    draw_tree();
    draw_fog();
    simulate();
    show_map();
    blunder();
    paint_quad(labelled, (struct area){0.45F, 0.45F, 0.1F, 0.1F});
}

const struct scene scene = {set_up, draw};
