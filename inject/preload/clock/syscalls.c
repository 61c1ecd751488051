/* Clocks and waits through syscall(), as libstdc++'s futures and Rust's locks use them. */
#include "inject/preload/clock/syscalls.h"
#include "base/time_account.h"
#include "inject/preload/clock/reading.h"

#include <errno.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifdef SECOND_TIME_ABI
#define NUMBER_OF(name) SYS_##name##_time64
#define SYS_clock_gettime_time64 SYS_clock_gettime64
#else
#define NUMBER_OF(name) SYS_##name
#endif

/* Newer than some of the headers that vhud is built with. They are the same on every processor. */
enum {
    NUMBER_OF_FUTEX_WAITV = 449,
    NUMBER_OF_FUTEX_WAIT = 455,
    COMMAND_LOCK_PI2 = 13,
};

#define SET_TIMEOUT (result < 0 && errno == ETIMEDOUT)

static long read_clock(long number, clockid_t clock, struct timespec *time) {
    return reading_replace(clock, time, CALLER) ? 0 : LIBC(syscall)(number, clock, time);
}

static long sleep_on_clock(long number, clockid_t clock, int flags, const struct timespec *time,
                           struct timespec *left) {
    APP_WAIT(APP_WAITS_FOR_TIME, NULL);
    struct timed_wait wait;
    wait_begin_sleep(&wait, clock, flags, libc_timespec_ns(time), CALLER);
    long status = LIBC_WAIT(&wait, time, LIBC(syscall)(number, clock, flags, real, left), !result);
    libc_correct_left(&wait, status < 0 && errno == EINTR ? left : NULL);
    return status;
}

static bool has_timeout(int operation) {
    int command = operation & FUTEX_CMD_MASK;
    return command == FUTEX_WAIT || command == FUTEX_WAIT_BITSET || command == FUTEX_LOCK_PI ||
           command == COMMAND_LOCK_PI2 || command == FUTEX_WAIT_REQUEUE_PI;
}

static long wait_on_futex(long number, int *word, int operation, int value,
                          const struct timespec *time, int *other_word, int bits) {
    APP_WAIT(APP_WAITS_FOR_THREAD, NULL);
    int command = operation & FUTEX_CMD_MASK;
    bool is_wall = (operation & FUTEX_CLOCK_REALTIME) || command == FUTEX_LOCK_PI;
    struct timed_wait wait;
    wait_begin_sleep(&wait, is_wall ? CLOCK_REALTIME : CLOCK_MONOTONIC,
                     command == FUTEX_WAIT ? 0 : TIMER_ABSTIME, libc_timespec_ns(time), CALLER);
    return LIBC_WAIT(&wait, time,
                     LIBC(syscall)(number, word, operation, value, real, other_word, bits),
                     SET_TIMEOUT);
}

/* These two take a 64-bit time on every processor. */
static long wait_on_futexes(long number, void *waiters, unsigned count, unsigned flags,
                            const struct timespec *until, clockid_t clock) {
    struct timed_wait wait;
    wait_begin_until(&wait, clock, libc_timespec_ns(until), CALLER);
    return LIBC_WAIT(&wait, until, LIBC(syscall)(number, waiters, count, flags, real, clock),
                     SET_TIMEOUT);
}

static long wait_on_sized_futex(long number, void *word, unsigned long value, unsigned long mask,
                                unsigned flags, const struct timespec *until, clockid_t clock) {
    struct timed_wait wait;
    wait_begin_until(&wait, clock, libc_timespec_ns(until), CALLER);
    return LIBC_WAIT(&wait, until, LIBC(syscall)(number, word, value, mask, flags, real, clock),
                     SET_TIMEOUT);
}

static void *find_hook(void *const *arguments) {
    const bool is_64_bit = sizeof(time_t) == sizeof(int64_t);
    switch ((long)arguments[0]) {
    case NUMBER_OF(futex):
        return has_timeout((int)(long)arguments[2]) &&
                       (arguments[4] || time_account_detail() != ACCOUNT_CLOSED)
                   ? (void *)wait_on_futex
                   : NULL;
    case NUMBER_OF(clock_gettime):
        return virtual_time_is_active() ? (void *)read_clock : NULL;
    case NUMBER_OF(clock_nanosleep):
        return (void *)sleep_on_clock;
    case NUMBER_OF_FUTEX_WAITV:
        return is_64_bit ? (void *)wait_on_futexes : NULL;
    case NUMBER_OF_FUTEX_WAIT:
        return is_64_bit ? (void *)wait_on_sized_futex : NULL;
    default:
        return NULL;
    }
}

#ifdef SECOND_TIME_ABI
void *syscalls_find_time64_hook(void *const *arguments) {
    return find_hook(arguments);
}
#else
void *syscalls_find_clock_hook(void *const *arguments) {
    void *hook = find_hook(arguments);
#ifdef HAS_SECOND_TIME_ABI
    hook = hook ? hook : syscalls_find_time64_hook(arguments);
#endif
    return hook;
}
#endif
