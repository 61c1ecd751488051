/* Charging the time inside the app's GL calls to the driver, in the calling thread's account. */
#pragma once

#include "base/time_account.h"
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

struct timed_call {
    enum frame_part before;
    int64_t calls_before_ns;
};

/* Around a call. */
struct timed_call call_clock_start(void);
void call_clock_stop(struct timed_call call, enum gl_id id);

/* This thread's running total of the calls that make the GPU work, or wait for it. */
double call_clock_rendering_ms(void);

/* Also keeps each function's time, for one thread at a time, until they are listed. */
void call_clock_itemize(void);
void call_clock_list_functions(struct call_table *table);
