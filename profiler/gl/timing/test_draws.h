/* Draws of vhud's own into a scratch target, which calibrate the timer or keep the GPU busy. */
#pragma once

#include "base/error.h"
#include "profiler/gl/timing/timer.h"

enum {
    FILLER_SIDE = 256 /* of the target of filler draws */
};

enum test_draw {
    TEST_DRAW_PLAIN,     /* covers the viewport, with next to no work in its shaders */
    TEST_DRAW_FRAGMENTS, /* covers it, with some work in each fragment */
    TEST_DRAW_VERTICES,  /* covers nothing, with much work in each of many vertices */
    TEST_DRAW_FILLER,    /* covers it, with much work in each fragment */
};

/* Whether a running app would not notice them just now. */
bool test_draws_are_harmless(void);

/* Runs `work` with a target of this size. Leaves the context as it was. */
bool test_draws_run(int width, int height, void (*work)(void *data), void *data,
                    struct error *error);

/* Inside `work`. The kind is chosen before the draws, and outside what is timed. */
void test_draws_choose(enum test_draw kind);
void test_draws_issue(enum test_draw kind, size_t count);

/*
 * Gives the CPU a head start: queues filler draws, of `draw_ms` each, that keep the GPU busy for
 * `ms` after this returns. Returns how many. A `timer` gets a timestamp on either side of them.
 */
size_t test_draws_keep_gpu_busy(double ms, double draw_ms, struct timer *timer);
