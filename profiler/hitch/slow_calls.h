/*
 * Timing the calls and waits of a presenting thread that can be slow, in every frame. Begin and end
 * are safe in a signal handler, keep errno and use no floating point.
 */
#pragma once

#include "profiler/hitch/slow_frame.h"

struct slow_call {
    int64_t began_ns; /* 0 if it is not timed */
    int64_t own_ns;
};

struct slow_call slow_call_begin(void);

/* `name` is a static text. The last takes `idle_ns` out, since waiting for events is no cost. */
void slow_call_end(struct slow_call call, enum activity activity, const char *name);
void slow_call_end_wait(struct slow_call call, enum activity activity, int64_t idle_ns);

/* As a guest: starts timing the calling thread's. */
void slow_calls_start(void);

/* Around vhud's present, in which nothing else is timed. The second may be called repeatedly. */
void slow_calls_begin_present(void);
void slow_calls_count_present(void);
void slow_calls_end_present(void);

/* The calling thread's, since it started. */
struct slow_call_totals {
    int64_t ns[ACTIVITY_COUNT];
    int64_t disturbance_ns; /* vhud's own, which the others leave out */
    int64_t forced_wait_ns;
};

struct slow_call_totals slow_calls_read(void);

/* Inside the present: adds the frame's calls that have a stack, vhud's own work, and the present
 * itself. */
void slow_calls_copy(struct slow_frame *frame);
