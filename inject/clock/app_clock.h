/* The app's clocks, which a freeze stops and `speed` scales. Until then they are real. */
#pragma once

#include "base/real_time.h"

#include <stdatomic.h>
#include <stdbool.h>

/* Only one thread at a time may change the clock. */

/* The calling thread, which is vhud's until it starts the clock again, goes on seeing real time. */
void app_clock_stop(void);
void app_clock_start(void);

/*
 * At speed 0, an app that waits for its clock would never present again, and so never take a key.
 * The clock therefore runs on once no frame has come for several times `frame_ms`, until one does.
 */
void app_clock_set_speed(double speed, double frame_ms);
double app_clock_speed(void);
void app_clock_note_frame(void);

/* Whether the last frame needed the clock to run on. */
bool app_clock_has_crept(void);

extern atomic_bool app_clock_was_changed;
bool app_clock_applies(clockid_t clock, const void *caller);

/* Whether the code at `caller` sees `clock` run behind. GL drivers never do. */
static inline bool app_clock_lags(clockid_t clock, const void *caller) {
    return atomic_load_explicit(&app_clock_was_changed, memory_order_acquire) &&
           app_clock_applies(clock, caller);
}

/* As clock_gettime, for a clock that lags. */
int app_clock_read(clockid_t clock, struct timespec *time);

/* One of the app's absolute deadlines, in real time. */
struct real_deadline {
    struct timespec time;
    unsigned epoch;
    clockid_t clock;
    int64_t app_ns;
    bool is_final; /* set by a caller that cannot wait again */
};

/*
 * `app_time` itself where it needs no converting, and otherwise `&deadline->time`. It may come
 * early. The wall clock and the monotonic one are told apart by the time, so either name will do.
 */
const struct timespec *app_clock_convert(struct real_deadline *deadline, clockid_t clock,
                                         const struct timespec *app_time, const void *caller);

/* Whether the app's clock has yet to reach the deadline, though the real one has. */
bool app_clock_has_put_off(const struct real_deadline *deadline, const void *caller);
