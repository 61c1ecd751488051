/* Every third frame has a new context that has no config, or with TEST_RENEW=all a new window. */
#include "tests/programs/support/observe.h"
#include "tests/programs/support/scene.h"

#include <stdio.h>
#include <string.h>

static void draw(int frame) {
    const char *extensions = eglQueryString(window_egl_display(scene_window), EGL_EXTENSIONS);
    printf("extensions %08x\n", observe_bytes(1, extensions, strlen(extensions)));
    paint_clear(frame);
    paint_fill((struct area){0.5F, 0.5F, 0.5F, 0.5F}, 0xffffff);
}

static void present(int frame) {
    scene_swap();
    if (frame % 3 != 0) {
        return;
    }
    if (scene_is_told("TEST_RENEW", "all")) {
        window_destroy(scene_window);
        scene_window = window_create(&(struct window_options){
            .width = scene_width, .height = scene_height, .gles_major = 2});
    } else {
        scene_renew_context();
    }
    paint_set_up();
    printf("a failed call gives %d\n", eglSwapBuffers(window_egl_display(scene_window), NULL));
}

const struct scene scene = {NULL, draw, present};
