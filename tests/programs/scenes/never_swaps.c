/*
 * Two draws a frame, ended as TEST_END says: finish, flush or not at all. TEST_TARGET may be
 * framebuffer, or surfaceless for one in a context that has no surface.
 */
#include "tests/programs/support/scene.h"

static void set_up(void) {
    bool is_surfaceless = scene_is_told("TEST_TARGET", "surfaceless");
    if (is_surfaceless) {
        eglMakeCurrent(eglGetCurrentDisplay(), NULL, NULL, eglGetCurrentContext());
    }
    if (is_surfaceless || scene_is_told("TEST_TARGET", "framebuffer")) {
        paint_new_framebuffer(paint_new_texture(scene_width, scene_height, 0));
    }
}

static void draw(int frame) {
    paint_clear(frame % 256);
    paint_fill((struct area){0.5F, 0.5F, 0.25F, 0.5F}, 0xff0000);
    glClear(GL_DEPTH_BUFFER_BIT);
    paint_fill((struct area){0.75F, 0.5F, 0.25F, 0.5F}, 0x00ff00);
}

static void present(int frame) {
    (void)frame;
    if (scene_is_told("TEST_END", "finish")) {
        glFinish();
    } else if (scene_is_told("TEST_END", "flush")) {
        glFlush();
    }
}

const struct scene scene = {set_up, draw, present};
