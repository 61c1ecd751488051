/* Timing the app's GL calls, each thread's for itself. */
#pragma once

#include "gl/driver.h"

extern atomic_bool call_clock_is_on;

/* Around a call. */
void call_clock_start(void);
void call_clock_stop(enum gl_id id);

struct call_times {
    double calls_ms;
    double lists_ms;    /* the part of that in display lists */
    double overhead_ms; /* of the timing itself, which is in neither */
};

/* Since the last time. A call that is under way is split. */
struct call_times call_clock_take(void);
