/* Real time. The app's clock stands still during a freeze; this one never does. */
#pragma once

#include <stdint.h>
#include <time.h>

#define NS_PER_US INT64_C(1000)
#define NS_PER_MS INT64_C(1000000)
#define NS_PER_SECOND INT64_C(1000000000)

/* Finds libc's clock now, which a signal handler could not. */
void real_time_prepare(void);

/* clock_gettime as it would be without vhud. */
int real_time_read(clockid_t clock, struct timespec *time);
int64_t real_time_read_ns(clockid_t clock);

int64_t real_time_ns(void);

/* What one call of real_time_ns takes just now. */
double real_time_reading_cost_ms(void);

static inline double ns_to_ms(int64_t ns) {
    return (double)ns / (double)NS_PER_MS;
}

static inline int64_t timespec_to_ns(const struct timespec *time) {
    return time->tv_sec * NS_PER_SECOND + time->tv_nsec;
}

static inline struct timespec ns_to_timespec(int64_t ns) {
    return (struct timespec){(time_t)(ns / NS_PER_SECOND), (long)(ns % NS_PER_SECOND)};
}
