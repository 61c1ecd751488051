#include "base/sandbox.h"

#include "base/real_time.h"

#include <sched.h>
#include <stdatomic.h>

static atomic_bool is_on;
static atomic_int callers;

/* The wait is bounded, since a forked child may count a caller that it does not have. */
void sandbox_enter(void) {
    is_on = true;
    int64_t deadline_ns = callers > 0 ? real_time_ns() + NS_PER_SECOND : 0;
    while (callers > 0 && real_time_ns() < deadline_ns) {
        sched_yield();
    }
}

bool sandbox_keep_out(void) {
    callers++;
    if (is_on) {
        callers--;
        return false;
    }
    return true;
}

void sandbox_let_in(void) {
    callers--;
}

bool sandbox_is_on(void) {
    return atomic_load_explicit(&is_on, memory_order_relaxed);
}
