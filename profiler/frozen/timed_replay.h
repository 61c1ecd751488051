/*
 * One replay of a frozen frame under a timer. Call inside a guard.
 *
 * A GPU that runs out of commands waits for the CPU, and a query would charge that wait to
 * whichever draw it fell in. So the CPU gets a head start: test draws hold the GPU while the frame
 * is issued.
 */
#pragma once

#include "frame_debugger/replay.h"
#include "profiler/frozen/timer.h"

struct timed_replay {
    const struct frame *frame;
    const struct timer_calibration *calibration;
    struct replay_visitor visitor;
    /* The least time that replays like this one took to issue. It starts at 0, and is kept here. */
    double *issuing_ms;
};

/* The visitor times the spans from 0 to `span_count`. */
void timed_replay_spans(struct timed_replay replay, struct timer *timer, size_t span_count);

/* UNKNOWN without memory. */
double timed_replay_whole(struct timed_replay replay);
