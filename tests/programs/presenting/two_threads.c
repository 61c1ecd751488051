/* Two threads with a window each. One makes two draws a frame and the other five. */
#include "demo/window/window.h"
#include "tests/programs/support/observe.h"
#include "tests/programs/support/paint.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    FRAMES = 20,
    WIDTH = 640,
    HEIGHT = 480,
};

struct painter {
    int draws;
    uint32_t pixels;
};

static pthread_barrier_t frame_start;

static void *paint(void *data) {
    struct painter *painter = data;
    struct window *window =
        window_create(&(struct window_options){.width = WIDTH, .height = HEIGHT, .gles_major = 2});
    if (!window) {
        exit(1);
    }
    eglSwapInterval(window_egl_display(window), 0);
    paint_set_up();
    for (int frame = 1; frame <= FRAMES; frame++) {
        pthread_barrier_wait(&frame_start);
        paint_clear(frame);
        for (int i = 0; i < painter->draws; i++) {
            paint_fill((struct area){i / 8.0F, 0.8F, 0.1F, 0.1F}, 0xffffff);
        }
        painter->pixels ^= observe_pixels(WIDTH, HEIGHT);
        window_swap(window);
    }
    pthread_barrier_wait(&frame_start);
    return NULL;
}

int main(void) {
    struct painter painters[] = {{2}, {5}};
    pthread_t threads[COUNT_OF(painters)];
    pthread_barrier_init(&frame_start, NULL, COUNT_OF(painters));
    for (size_t i = 0; i < COUNT_OF(painters); i++) {
        pthread_create(&threads[i], NULL, paint, &painters[i]);
    }
    for (size_t i = 0; i < COUNT_OF(painters); i++) {
        pthread_join(threads[i], NULL);
        printf("pixels %08x\n", painters[i].pixels);
    }
    return 0;
}
