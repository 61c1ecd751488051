/*
 * Adds one square a frame to a window that it clears only at first. With TEST_PAINT=all it fills
 * the window first, and with TEST_PAINT=age it asks for the buffer's age and repaints one column.
 */
#include "tests/programs/support/scene.h"

#include <EGL/eglext.h>

static void draw(int frame) {
    struct area square = {(GLfloat)(frame % 8) / 8, (GLfloat)(frame / 8 % 8) / 8, 0.125F, 0.125F};
    if (frame == 1) {
        paint_clear(0x000080);
    }
    if (scene_is_told("TEST_PAINT", "all")) {
        paint_fill(WHOLE_AREA, 0x008000);
    } else if (scene_is_told("TEST_PAINT", "age")) {
        eglQuerySurface(eglGetCurrentDisplay(), eglGetCurrentSurface(EGL_DRAW), EGL_BUFFER_AGE_EXT,
                        &(EGLint){0});
        glEnable(GL_SCISSOR_TEST);
        glScissor(0, 0, scene_width / 8, scene_height);
        paint_clear(0x800000);
    }
    paint_fill(square, 0xffff00);
    glDisable(GL_SCISSOR_TEST);
}

const struct scene scene = {.draw = draw};
