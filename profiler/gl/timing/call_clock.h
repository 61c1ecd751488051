/* Timing the app's GL calls, each thread's for itself. */
#pragma once

#include "gl/driver.h"
#include "profiler/live/call_table.h"

extern atomic_int call_clock_users;

static inline bool call_clock_is_on(void) {
    return atomic_load_explicit(&call_clock_users, memory_order_relaxed) != 0;
}

/* For one user, whose wish goes from `did_use` to `uses`. */
static inline void call_clock_change(bool did_use, bool uses) {
    call_clock_users += (int)uses - (int)did_use;
}

/* Around a call. */
void call_clock_start(void);
void call_clock_stop(enum gl_id id);

/* Within a call: the time since `began_ns` was vhud's own. */
void call_clock_leave_out(int64_t began_ns);

/* This thread's time in the calls that make the GPU work, or wait for it, since the last take. */
double call_clock_rendering_ms(void);

/* Until the next take, also keeps each function's share, for one thread at a time. */
void call_clock_itemize(void);

/* Of the time before the last take. */
void call_clock_list_functions(struct call_table *table);

/* Since the last time. A call that is under way is split. */
struct call_times call_clock_take(void);
