/* The GPU timer: a series of timestamps in the current context, taken by query or by waiting. */
#pragma once

#include "base/own_time.h"
#include "gl/driver.h"
#include "profiler/gpu_timer.h"

/* Waits until the GPU has done all the work so far, and returns how long that took in ms. */
double timer_wait_for_gpu(enum disturbance disturbance);

/* At a present: by how many of this thread's frames the GPU is behind. */
void timer_note_backlog(uint64_t frames);

/* The arrays are the caller's, and have room for every timestamp. The rest starts zeroed. */
struct timer {
    enum timer_kind kind;
    GLuint *queries; /* for TIMER_QUERY */
    double *stamps_ms;
    /*
     * For TIMER_FINISH while the app runs: time passes only in its rendering calls and in the
     * timer's waits. It needs the call clock. Where a wait is a hazard, the timestamp is UNKNOWN.
     */
    bool counts_only_rendering;
    /* For TIMER_QUERY: flushes after each timestamp, which keeps it out of the next pass. */
    bool is_between_passes;

    size_t count;
    double waits_ms;
};

/* Takes the time at which the GPU will have done all the work so far. Returns its index. */
size_t timer_stamp(struct timer *timer);

/* Whether timer_read would return without waiting. */
bool timer_is_ready(const struct timer *timer);

/* Completes `stamps_ms`, of which only the differences have a meaning. */
void timer_read(struct timer *timer);

/* From the first timestamp to the last, once they are complete. */
double timer_elapsed_ms(const struct timer *timer);
