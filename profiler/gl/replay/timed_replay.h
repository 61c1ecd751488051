/*
 * One replay of a frozen frame under a timer. Call inside a guard.
 *
 * A GPU that runs out of commands waits for the CPU, and a query would charge that wait to
 * whichever draw it fell in. So the CPU gets a head start: test draws hold the GPU while the frame
 * is issued.
 */
#pragma once

#include "frame_debugger/gl/replay.h"
#include "profiler/gl/timing/timer.h"

/* What is known of issuing one kind of replay. It starts zeroed. */
struct issuing {
    double min_ms;
    int vain_tries; /* in a row; no head start is enough if a call in the frame waits for the GPU */
};

struct timed_replay {
    const struct frame *frame;
    const struct timer_calibration *calibration;
    struct replay_visitor visitor;
    struct issuing *issuing;
};

/* The visitor times the spans from 0 to `span_count`. It may see the frame twice. */
void timed_replay_spans(struct timed_replay replay, struct timer *timer, size_t span_count);

/* UNKNOWN without memory. */
double timed_replay_whole(struct timed_replay replay);
