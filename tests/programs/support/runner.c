#include "demo/window/window.h"
#include "tests/programs/support/observe.h"
#include "tests/programs/support/scene.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int scene_width = 640;
int scene_height = 480;

static int number_from(const char *variable, int otherwise) {
    const char *value = getenv(variable);
    return value ? atoi(value) : otherwise;
}

static void print_key(void *data, int key, bool is_pressed) {
    (void)data;
    printf("key %d %s\n", key, is_pressed ? "down" : "up");
}

static struct window *open_window(void) {
    const char *size = getenv("TEST_SIZE");
    if (size) {
        sscanf(size, "%dx%d", &scene_width, &scene_height);
    }
    return window_create(&(struct window_options){
        .platform = getenv("TEST_PLATFORM"),
        .title = "scene",
        .width = scene_width,
        .height = scene_height,
        .gles_major = 2,
        .depth_bits = 24,
        .stencil_bits = 8,
        .samples = scene.samples,
        .on_key = print_key,
    });
}

int main(void) {
    const useconds_t leisure_us = 5000;
    int frames = number_from("TEST_FRAMES", 8);
    setvbuf(stdout, NULL, _IOLBF, 0);
    struct window *window = open_window();
    if (!window) {
        return 1;
    }
    paint_set_up();
    if (scene.set_up) {
        scene.set_up();
    }
    for (int frame = 1; (!frames || frame <= frames) && window_poll(window); frame++) {
        window_size(window, &scene_width, &scene_height);
        glViewport(0, 0, scene_width, scene_height);
        scene.draw(frame);
        if (frames) {
            printf("frame %d pixels %08x\n", frame, observe_pixels(scene_width, scene_height));
        } else {
            usleep(leisure_us);
        }
        window_swap(window);
        if (frames) {
            EGLint egl_error = eglGetError();
            GLenum gl_error = glGetError();
            printf("errors %x %x state %08x\n", egl_error, gl_error, observe_state());
        }
    }
    window_destroy(window);
    puts("closed");
    return 0;
}
