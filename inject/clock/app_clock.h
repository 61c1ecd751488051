/* The app's clocks, which leave out the time spent frozen. Until the first freeze they are real. */
#pragma once

#include "base/real_time.h"

#include <stdatomic.h>
#include <stdbool.h>

/* The calling thread, which is vhud's until it starts the clock again, goes on seeing real time. */
void app_clock_stop(void);
void app_clock_start(void);

extern atomic_bool app_clock_was_stopped;
bool app_clock_applies(clockid_t clock, const void *caller);

/* Whether the code at `caller` sees `clock` run behind. GL drivers never do. */
static inline bool app_clock_lags(clockid_t clock, const void *caller) {
    return atomic_load_explicit(&app_clock_was_stopped, memory_order_acquire) &&
           app_clock_applies(clock, caller);
}

/* As clock_gettime, for a clock that lags. */
int app_clock_read(clockid_t clock, struct timespec *time);

/* One of the app's absolute deadlines, in real time. */
struct real_deadline {
    struct timespec time;
    unsigned epoch;
};

/* `app_time` itself where it needs no converting, and otherwise `&deadline->time`. */
const struct timespec *app_clock_convert(struct real_deadline *deadline, clockid_t clock,
                                         const struct timespec *app_time, const void *caller);

/* Whether a freeze has put the deadline off since it was converted. */
bool app_clock_has_put_off(const struct real_deadline *deadline, clockid_t clock,
                           const void *caller);
