// vhud-demo: an ordinary GLES 3.0 app with four slow draws for a profiler to find.
#include "demo/debug.h"
#include "demo/options.h"
#include "demo/renderer.h"
#include "demo/scene.h"
#include "demo/window/window.h"
#include "include/vhud.h"

#include <err.h>
#include <linux/input-event-codes.h>
#include <stdlib.h>
#include <time.h>

static const double fixed_step_seconds = 1.0 / 60.0;

static double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

static void quit_on_escape(void *user_data, int key, bool pressed) {
    bool *quit = user_data;
    *quit |= pressed && key == KEY_ESC;
}

static void run(struct window *window, const struct options *options, const bool *quit) {
    static struct scene scene;
    struct renderer renderer;
    debug_init();
    vhud_cpu_begin("Load");
    renderer_create(&renderer, options->fixes);
    vhud_cpu_end();
    vhud_mark("Loaded");

    const bool fixed_step = options->fixed_step || !window_is_on_screen(window);
    const double start = clock_seconds();
    for (long long frame = 0; options->frames == 0 || frame < options->frames; frame++) {
        if (!window_poll(window) || *quit) {
            break;
        }
        int width = 0;
        int height = 0;
        window_size(window, &width, &height);
        const double seconds = fixed_step ? frame * fixed_step_seconds : clock_seconds() - start;
        vhud_cpu_begin("Compose");
        scene_compose(&scene, seconds, (float)width / height, options->fixes);
        vhud_cpu_end();
        vhud_set_counter("objects", scene.object_count);
        vhud_cpu_begin("Draw");
        renderer_draw(&renderer, &scene, width, height);
        vhud_cpu_end();
        // A swap may fail just because the window was closed meanwhile.
        if (!window_swap(window) && window_poll(window)) {
            errx(EXIT_FAILURE, "cannot swap buffers (EGL error 0x%x)", eglGetError());
        }
    }
    renderer_destroy(&renderer);
}

int main(int argc, char **argv) {
    const struct options options = options_parse(argc, argv);
    bool quit = false;
    struct window *window = window_create(&(struct window_options){
        .platform = options.platform,
        .title = "vhud-demo",
        .width = options.width,
        .height = options.height,
        .gles_major = 3,
        .on_key = quit_on_escape,
        .user_data = &quit,
    });
    if (!window) {
        return EXIT_FAILURE;
    }
    run(window, &options, &quit);
    window_destroy(window);
    return EXIT_SUCCESS;
}
