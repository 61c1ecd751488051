/* The ways to read a clock. */
#include "inject/preload/clock/reading.h"

#ifdef SECOND_TIME_ABI
#define read_real LIBC(clock_gettime)
#else
/* Not through LIBC, whose lookup may call an allocator that reads the time. */
#define read_real real_time_read
#endif

static int hook_clock_gettime(clockid_t clock, struct timespec *time) {
    return reading_replace(clock, time, CALLER) ? 0 : read_real(clock, time);
}
LIBC_EXPORT(clock_gettime);

static int hook_gettimeofday(struct timeval *time, void *zone) {
    struct timespec now;
    if (zone && LIBC(gettimeofday)(&(struct timeval){0}, zone) != 0) {
        return -1;
    }
    if (!reading_replace(CLOCK_REALTIME, &now, CALLER) && read_real(CLOCK_REALTIME, &now) != 0) {
        return -1;
    }
    if (time) {
        *time = (struct timeval){now.tv_sec, now.tv_nsec / NS_PER_US};
    }
    return 0;
}
LIBC_EXPORT(gettimeofday);

static time_t hook_time(time_t *result) {
    struct timespec now;
    if (!reading_replace(CLOCK_REALTIME, &now, CALLER)) {
        return LIBC(time)(result);
    }
    if (result) {
        *result = now.tv_sec;
    }
    return now.tv_sec;
}
LIBC_EXPORT(time);

static int hook_timespec_get(struct timespec *time, int base) {
    bool is_replaced = base == TIME_UTC && reading_replace(CLOCK_REALTIME, time, CALLER);
    return is_replaced ? base : LIBC(timespec_get)(time, base);
}
LIBC_EXPORT(timespec_get);
