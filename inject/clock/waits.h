/*
 * What a freeze and `speed` do to one of the app's timed waits. A hook begins the wait, makes the
 * real call, and makes it again for as long as it times out and the wait goes on. All of this is
 * safe in a signal handler, and makes no system call before the first freeze or change of speed.
 */
#pragma once

#include "inject/clock/virtual_time.h"

enum wait_kind {
    WAIT_UNTOUCHED,
    WAIT_FOR_LENGTH,
    WAIT_UNTIL_APP_TIME,
    WAIT_UNTIL_REAL_TIME,
};

struct timed_wait {
    /* If this is set, the real call takes `real_ns` in place of the app's length or deadline. */
    bool is_altered;
    int64_t real_ns;

    /* The rest is private. */
    enum wait_kind kind;
    const void *caller;
    clockid_t clock;
    int64_t deadline_ns;
    int64_t length_ns;
    int64_t frozen_before_ns;
    int64_t due_ns; /* once it has been postponed: in real time, less the time spent frozen */
    bool is_stopped;
    int64_t stuck_since_ns;
    int64_t stuck_cpu_ns;
    int saved_errno;
};

/* By 1 or -1. While the sum is positive, a freeze does not postpone this thread's timeouts. */
void wait_exempt_thread(int change);
bool wait_thread_is_exempt(void);

/* A negative time stands for none, or for one that the real call will refuse. */
void wait_begin_for(struct timed_wait *wait, int64_t length_ns, const void *caller);
void wait_begin_until(struct timed_wait *wait, clockid_t clock, int64_t deadline_ns,
                      const void *caller);

/* Either of those, as clock_nanosleep's flags say. */
void wait_begin_sleep(struct timed_wait *wait, clockid_t clock, int flags, int64_t ns,
                      const void *caller);

/* After the real call has timed out. If the wait goes on, errno is as it was at the beginning. */
bool wait_continues(struct timed_wait *wait);

/* Has the next call of a wait for a deadline time out within `length_ns`. */
void wait_shorten(struct timed_wait *wait, int64_t length_ns);

/* What a wait for a length has left, given what the real call had left when it ended. */
int64_t wait_left_ns(const struct timed_wait *wait, int64_t real_left_ns);

/* Whether the real call may have to be made again, so that its arguments must be kept. */
static inline bool wait_may_continue(const struct timed_wait *wait) {
    return wait->kind != WAIT_UNTOUCHED;
}

/* Which clock one of the app's deadlines is on. It gives the present time of `clock` too. */
enum wait_kind wait_classify_deadline(clockid_t clock, int64_t deadline_ns, const void *caller,
                                      struct clock_reading *now);
