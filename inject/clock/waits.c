#include "inject/clock/waits.h"

#include "base/number.h"
#include "base/symbol.h"
#include "inject/clock/deadline_source.h"

#include <assert.h>
#include <errno.h>

enum {
    FROZEN_POLL_NS = 20 * NS_PER_MS,
    GRACE_POLL_NS = 4 * NS_PER_MS,
    STUCK_NS = 500 * NS_PER_MS,
    BUSY_STUCK_S = 20,
};

/* An app that is woken early waits for the same deadline again, which real time may have passed. */
static THREAD_LOCAL struct {
    int64_t deadline_ns;
    int64_t length_ns;
    int64_t frozen_before_ns;
    int64_t due_ns;
} last_real_wait;

static THREAD_LOCAL int exemptions;
static THREAD_LOCAL int64_t blocked_loop_at_ns; /* in frozen time */

void wait_exempt_thread(int change) {
    exemptions += change;
    assert(exemptions >= 0);
}

bool wait_thread_is_exempt(void) {
    return exemptions > 0;
}

/* A thread that has blocked the freeze loop would do so again with its next short wait. */
static bool stops_short_waits(const struct clock_reading *now) {
    return now->freeze_ns > BRIEF_FREEZE_NS &&
           blocked_loop_at_ns <= now->frozen_ns - now->freeze_ns;
}

static int64_t unfrozen_ns(const struct clock_reading *now) {
    return now->real_ns - now->frozen_ns;
}

static void alter(struct timed_wait *wait, int64_t real_ns) {
    wait->is_altered = true;
    wait->real_ns = CLAMP(real_ns, 1, NEVER_NS);
}

static bool is_finite(int64_t ns) {
    return ns > 0 && ns < NEVER_NS;
}

void wait_begin_for(struct timed_wait *wait, int64_t length_ns, const void *caller) {
    wait->kind = WAIT_UNTOUCHED;
    wait->is_altered = false;
    bool is_virtual = virtual_time_is_active();
    if (!is_finite(length_ns) || (is_virtual && !virtual_time_applies_to(caller))) {
        return;
    }
    struct clock_reading now =
        is_virtual ? virtual_time_read(CLOCK_MONOTONIC) : (struct clock_reading){0};
    int64_t lag_ns = now.real_ns - now.app_ns;
    if (deadline_source_is_learning() && deadline_source_spans_lag(caller, length_ns, lag_ns)) {
        alter(wait, length_ns - lag_ns);
    } else if (length_ns > SHORT_WAIT_NS || now.is_frozen) {
        *wait = (struct timed_wait){.kind = WAIT_FOR_LENGTH,
                                    .caller = caller,
                                    .length_ns = length_ns,
                                    .frozen_before_ns = now.frozen_ns,
                                    .saved_errno = errno};
    }
}

/* The coarse clocks need no system call, whatever the machine's clock source is. */
static struct clock_reading read_real_time(clockid_t clock) {
    int64_t now_ns = 0;
    if (deadline_source_is_learning() && (clock == CLOCK_MONOTONIC || clock == CLOCK_REALTIME)) {
        now_ns = real_time_read_ns(clock == CLOCK_MONOTONIC ? CLOCK_MONOTONIC_COARSE
                                                            : CLOCK_REALTIME_COARSE);
    }
    return (struct clock_reading){now_ns, now_ns, FULL_SPEED};
}

enum wait_kind wait_classify_deadline(clockid_t clock, int64_t deadline_ns, const void *caller,
                                      struct clock_reading *now) {
    bool is_virtual = virtual_time_is_active();
    if (!is_finite(deadline_ns) || !virtual_time_knows_clock(clock) ||
        (is_virtual && !virtual_time_applies_to(caller))) {
        return WAIT_UNTOUCHED;
    }
    *now = is_virtual ? virtual_time_read(clock) : read_real_time(clock);
    if (is_virtual && !virtual_time_alters_clock(clock)) {
        return WAIT_UNTIL_REAL_TIME;
    }
    return now->real_ns && deadline_source_is_kernel(caller, deadline_ns, now)
               ? WAIT_UNTIL_REAL_TIME
               : WAIT_UNTIL_APP_TIME;
}

/* The speed may rise again, so the real wait is never much longer than at full speed. */
static void set_deadline_by_app_time(struct timed_wait *wait, const struct clock_reading *now) {
    int64_t left_ns = wait->deadline_ns - now->app_ns;
    alter(wait,
          now->real_ns + MIN_OF(virtual_time_real_span_ns(now, left_ns), left_ns + FROZEN_POLL_NS));
}

static void set_timeout(struct timed_wait *wait, int64_t length_ns) {
    alter(wait, length_ns + (wait->kind == WAIT_FOR_LENGTH ? 0 : real_time_read_ns(wait->clock)));
}

static void recall_real_wait(struct timed_wait *wait) {
    if (last_real_wait.deadline_ns != wait->deadline_ns) {
        last_real_wait.deadline_ns = wait->deadline_ns;
        last_real_wait.length_ns = wait->length_ns;
        last_real_wait.frozen_before_ns = wait->frozen_before_ns;
        last_real_wait.due_ns = 0;
    }
    wait->length_ns = last_real_wait.length_ns;
    wait->frozen_before_ns = last_real_wait.frozen_before_ns;
    wait->due_ns = last_real_wait.due_ns;
}

void wait_begin_until(struct timed_wait *wait, clockid_t clock, int64_t deadline_ns,
                      const void *caller) {
    struct clock_reading now = {0};
    enum wait_kind kind = wait_classify_deadline(clock, deadline_ns, caller, &now);
    *wait = (struct timed_wait){
        .kind = kind,
        .caller = caller,
        .clock = clock,
        .deadline_ns = deadline_ns,
        .length_ns = deadline_ns - (kind == WAIT_UNTIL_APP_TIME ? now.app_ns : now.real_ns),
        .frozen_before_ns = now.frozen_ns,
        .saved_errno = errno,
    };
    if (kind == WAIT_UNTIL_APP_TIME && now.app_ns != now.real_ns) {
        set_deadline_by_app_time(wait, &now);
    } else if (kind != WAIT_UNTOUCHED) {
        recall_real_wait(wait);
    }
}

void wait_begin_sleep(struct timed_wait *wait, clockid_t clock, int flags, int64_t ns,
                      const void *caller) {
    if (flags & TIMER_ABSTIME) {
        wait_begin_until(wait, clock, ns, caller);
    } else {
        wait_begin_for(wait, virtual_time_knows_clock(clock) ? ns : -1, caller);
    }
}

/*
 * The freeze loop may need a lock that this thread holds, such as the X display's. If the loop has
 * not run while the process sat idle, the wait ends. Short waits end first, and a watchdog's are
 * long.
 */
static bool may_block_frozen_loop(struct timed_wait *wait) {
    const int64_t busy_share = 8;
    int64_t now_ns = real_time_ns();
    if (now_ns - virtual_time_heartbeat_ns < STUCK_NS) {
        return false;
    }
    int64_t cpu_ns = real_time_read_ns(CLOCK_PROCESS_CPUTIME_ID);
    if (wait->stuck_since_ns < virtual_time_heartbeat_ns) {
        wait->stuck_since_ns = now_ns;
        wait->stuck_cpu_ns = cpu_ns;
    }
    int64_t stuck_ns = now_ns - wait->stuck_since_ns;
    bool is_idle = cpu_ns - wait->stuck_cpu_ns < stuck_ns / busy_share;
    int64_t length_ns = CLAMP(wait->length_ns, FROZEN_POLL_NS, BUSY_STUCK_S * NS_PER_SECOND);
    return stuck_ns > 2 * length_ns + (is_idle ? 0 : BUSY_STUCK_S * NS_PER_SECOND);
}

/* The real call has used up its time, so what is left is the part of it that was frozen. */
static void postpone(struct timed_wait *wait, const struct clock_reading *now) {
    int64_t left_ns = now->frozen_ns - wait->frozen_before_ns;
    if (wait->kind == WAIT_FOR_LENGTH) {
        wait->due_ns = unfrozen_ns(now) + MIN_OF(left_ns, wait->length_ns);
    } else if (now->is_frozen) {
        left_ns -= real_time_read_ns(wait->clock) - wait->deadline_ns;
        wait->due_ns = unfrozen_ns(now) + CLAMP(left_ns, 0, wait->length_ns);
        if (last_real_wait.deadline_ns == wait->deadline_ns) {
            last_real_wait.due_ns = wait->due_ns;
        }
    }
}

static bool extend_wait(struct timed_wait *wait) {
    struct clock_reading now = virtual_time_read(CLOCK_MONOTONIC);
    if (now.is_frozen && may_block_frozen_loop(wait)) {
        blocked_loop_at_ns = now.frozen_ns;
        return false;
    }
    if (wait->kind == WAIT_UNTIL_APP_TIME && !virtual_time_alters_clock(wait->clock)) {
        wait->kind = WAIT_UNTIL_REAL_TIME;
    }
    if (wait->kind == WAIT_UNTIL_APP_TIME) {
        struct clock_reading on_clock = virtual_time_read(wait->clock);
        if (on_clock.app_ns < wait->deadline_ns) {
            set_deadline_by_app_time(wait, &on_clock);
            return true;
        }
    }
    wait->is_stopped |= wait->length_ns > SHORT_WAIT_NS || stops_short_waits(&now);
    if (!wait->is_stopped || wait_thread_is_exempt() || now.frozen_ns <= wait->frozen_before_ns) {
        return false;
    }
    if (wait->kind != WAIT_UNTIL_APP_TIME && !wait->due_ns) {
        postpone(wait, &now);
    }
    int64_t left_ns = wait->due_ns ? wait->due_ns - unfrozen_ns(&now) : 0;
    if (now.is_frozen) {
        left_ns = MAX_OF(left_ns, FROZEN_POLL_NS);
    } else if (left_ns <= 0 && now.real_ns < virtual_time_grace_end_ns) {
        left_ns = GRACE_POLL_NS;
    }
    if (left_ns > 0) {
        set_timeout(wait, left_ns);
    }
    return left_ns > 0;
}

bool wait_continues(struct timed_wait *wait) {
    if (wait->kind == WAIT_UNTOUCHED || !virtual_time_is_active() ||
        !virtual_time_applies_to(wait->caller) || !extend_wait(wait)) {
        return false;
    }
    errno = wait->saved_errno;
    return true;
}

void wait_shorten(struct timed_wait *wait, int64_t length_ns) {
    wait->real_ns = MIN_OF(wait->real_ns, real_time_read_ns(wait->clock) + length_ns);
}

int64_t wait_left_ns(const struct timed_wait *wait, int64_t real_left_ns) {
    if (wait->kind != WAIT_FOR_LENGTH || !virtual_time_is_active() ||
        !virtual_time_applies_to(wait->caller)) {
        return real_left_ns;
    }
    struct clock_reading now = virtual_time_read(CLOCK_MONOTONIC);
    int64_t left_ns = wait->due_ns ? wait->due_ns - unfrozen_ns(&now)
                                   : real_left_ns + now.frozen_ns - wait->frozen_before_ns;
    return CLAMP(left_ns, 0, wait->length_ns);
}
