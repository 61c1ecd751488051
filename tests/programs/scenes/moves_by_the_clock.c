/* Prints its own clock and the kernel's in each frame. It sleeps for a time, and not until one. */
#include "tests/programs/support/scene.h"

#include <stdio.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static void draw(int frame) {
    struct timespec times[3];
    usleep(10000);
    syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &times[0]);
    clock_gettime(CLOCK_MONOTONIC, &times[1]);
    syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &times[2]);
    printf("clocks");
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        printf(" %.3f", times[i].tv_sec * 1e3 + times[i].tv_nsec / 1e6);
    }
    puts("");
    paint_clear(frame);
    paint_fill((struct area){0, 0, 0.5F, 0.5F}, 0xffffff);
}

const struct scene scene = {.draw = draw};
