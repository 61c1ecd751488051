/*
 * Adds a square each frame and repaints only what the buffer lacks. TEST_DAMAGE is KHR or EXT for
 * that swap with damage, partial for a damage region too, or preserved. TEST_UPLOAD=1 has it
 * fill a buffer between asking the age and setting the region.
 */
#include "tests/programs/support/scene.h"

#include <EGL/eglext.h>
#include <stdio.h>

enum {
    SIDE = 30
};

#define EXTENSION(type, name) ((type)eglGetProcAddress(name))

static void set_up(void) {
    if (scene_is_told("TEST_DAMAGE", "preserved")) {
        eglSurfaceAttrib(eglGetCurrentDisplay(), window_egl_surface(scene_window),
                         EGL_SWAP_BEHAVIOR, EGL_BUFFER_PRESERVED);
    }
}

static void draw(int frame) {
    EGLSurface surface = window_egl_surface(scene_window);
    EGLint age = frame > 1;
    if (!scene_is_told("TEST_DAMAGE", "preserved")) {
        eglQuerySurface(eglGetCurrentDisplay(), surface, EGL_BUFFER_AGE_EXT, &age);
    }
    printf("age %d\n", age);
    int first = age ? frame - age + 1 : 1;
    if (scene_is_told("TEST_UPLOAD", "1")) {
        paint_new_buffer(GL_ARRAY_BUFFER, sizeof frame, &frame);
    }
    if (age && scene_is_told("TEST_DAMAGE", "partial")) {
        EXTENSION(PFNEGLSETDAMAGEREGIONKHRPROC, "eglSetDamageRegionKHR")
        (eglGetCurrentDisplay(), surface, (EGLint[]){first * SIDE, 0, age * SIDE, SIDE}, 1);
    }
    if (!age) {
        paint_clear(0x406080);
    }
    for (int square = first; square <= frame; square++) {
        float width = (float)SIDE / scene_width;
        float height = (float)SIDE / scene_height;
        paint_fill((struct area){square * width, 1 - height, width, height}, square * 0x100f00);
    }
}

static void present(int frame) {
    if (scene_is_told("TEST_DAMAGE", "preserved")) {
        scene_swap();
        return;
    }
    const char *name = scene_is_told("TEST_DAMAGE", "EXT") ? "eglSwapBuffersWithDamageEXT"
                                                           : "eglSwapBuffersWithDamageKHR";
    EXTENSION(PFNEGLSWAPBUFFERSWITHDAMAGEKHRPROC, name)
    (eglGetCurrentDisplay(), window_egl_surface(scene_window),
     (EGLint[]){frame * SIDE, 0, SIDE, SIDE}, frame > 1);
}

const struct scene scene = {set_up, draw, present};
