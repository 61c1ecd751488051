/* The ways to read a clock. */
#include "inject/clock/app_clock.h"
#include "inject/hooks/export.h"

#include <sys/time.h>

static int hook_clock_gettime(clockid_t clock, struct timespec *time) {
    return app_clock_lags(clock, CALLER) ? app_clock_read(clock, time)
                                         : real_time_read(clock, time);
}
EXPORT_AS(clock_gettime, hook_clock_gettime);

static int hook_gettimeofday(struct timeval *time, void *zone) {
    struct timespec now;
    if (zone && NEXT(gettimeofday)(&(struct timeval){0}, zone) != 0) {
        return -1;
    }
    /* Not through NEXT, whose lookup may call an allocator that reads the time. */
    (app_clock_lags(CLOCK_REALTIME, CALLER) ? app_clock_read : real_time_read)(CLOCK_REALTIME,
                                                                               &now);
    if (time) {
        *time = (struct timeval){now.tv_sec, now.tv_nsec / 1000};
    }
    return 0;
}
EXPORT_AS(gettimeofday, hook_gettimeofday);

static time_t hook_time(time_t *result) {
    struct timespec now;
    if (!app_clock_lags(CLOCK_REALTIME, CALLER)) {
        return NEXT(time)(result);
    }
    app_clock_read(CLOCK_REALTIME, &now);
    if (result) {
        *result = now.tv_sec;
    }
    return now.tv_sec;
}
EXPORT_AS(time, hook_time);

static int hook_timespec_get(struct timespec *time, int base) {
    if (base != TIME_UTC || !app_clock_lags(CLOCK_REALTIME, CALLER)) {
        return NEXT(timespec_get)(time, base);
    }
    return app_clock_read(CLOCK_REALTIME, time) == 0 ? base : 0;
}
EXPORT_AS(timespec_get, hook_timespec_get);
