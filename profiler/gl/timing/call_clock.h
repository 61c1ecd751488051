/* The CPU time that the app spends inside GL calls. Each thread has a clock of its own. */
#pragma once

#include "gl/driver.h"
#include "profiler/live/call_table.h"

extern atomic_int call_clock_users;

static inline bool call_clock_is_on(void) {
    return atomic_load_explicit(&call_clock_users, memory_order_relaxed) != 0;
}

/* The clock is on while it has a user. This one's need changes from `did_use` to `uses`. */
static inline void call_clock_change(bool did_use, bool uses) {
    call_clock_users += (int)uses - (int)did_use;
}

/* Around a call. */
void call_clock_start(void);
void call_clock_stop(enum gl_id id);

/* Inside a call: does not count the time since `began_ns`, which was vhud's own. */
void call_clock_leave_out(int64_t began_ns);

/* This thread's time in the calls that make the GPU work, or wait for it, since the last take. */
double call_clock_rendering_ms(void);

/* Also keeps each function's time until the next call_clock_take, for one thread at a time. */
void call_clock_itemize(void);

/* What was itemized before the last call_clock_take. */
void call_clock_list_functions(struct call_table *table);

/* Returns this thread's times and resets them. A call that is under way is split. */
struct call_times call_clock_take(void);
