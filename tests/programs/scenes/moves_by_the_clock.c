/* Prints its own clock and the kernel's in each frame. It sleeps for a time, and not until one. */
#include "tests/programs/clock/kernel_clock.h"
#include "tests/programs/support/scene.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

static void draw(int frame) {
    struct timespec own;
    usleep(10000);
    double before_ms = kernel_ns(CLOCK_MONOTONIC) / 1e6;
    clock_gettime(CLOCK_MONOTONIC, &own);
    double after_ms = kernel_ns(CLOCK_MONOTONIC) / 1e6;
    printf("clocks %.3f %.3f %.3f\n", before_ms, own.tv_sec * 1e3 + own.tv_nsec / 1e6, after_ms);
    paint_clear(frame);
    paint_fill((struct area){0, 0, 0.5F, 0.5F}, 0xffffff);
}

const struct scene scene = {.draw = draw};
