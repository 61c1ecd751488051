/* Measuring the whole frame with one bucket changed, one replay at a time. Call inside a guard. */
#pragma once

#include "frame_debugger/gl/frame.h"
#include "profiler/gl/replay/timed_replay.h"

enum {
    WHAT_IF_MAX_ROUNDS = 41
};

/* Set the first three fields, and zero the rest. */
struct what_if {
    const struct frame *frame;
    struct profile *profile;
    size_t bucket; /* its id */

    size_t done;
    bool is_moot[WHAT_IF_COUNT]; /* it would change nothing */
    double ms[WHAT_IF_COUNT][WHAT_IF_MAX_ROUNDS];
    struct issuing issuing[WHAT_IF_COUNT];
    int64_t began_ns;
};

/* Returns the progress, from 0 to 1. At 1 the profile has the result. */
double what_if_run_next(struct what_if *what_if);
