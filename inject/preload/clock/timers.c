/* The ways to set a kernel timer. */
#include "inject/clock/timers.h"

#include "inject/preload/clock/libc.h"

#include <signal.h>
#include <sys/timerfd.h>
#include <unistd.h>

/* On x86-64, timer_t was once an int. Callers of that version, or of none, reach libc directly. */
#if defined(__x86_64__)
#define TIMER_EXPORT(name) LIBC_EXPORT_SINCE(name, "@GLIBC_2.3.3")
#else
#define TIMER_EXPORT(name) LIBC_EXPORT(name)
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses,performance-no-int-to-ptr): these take types. */

/* Defines PREFIX_ops over libc's `setter` and `getter`, whose times are a `struct spec`. */
#define TIMER_OPS(prefix, family, spec, unit, set_call, get_call)                                  \
    static struct timer_value prefix##_value(const struct spec *times) {                           \
        return (struct timer_value){libc_##unit##_ns(&times->it_value),                            \
                                    libc_##unit##_ns(&times->it_interval)};                        \
    }                                                                                              \
    static void prefix##_store(struct spec *times, struct timer_value value) {                     \
        if (times) {                                                                               \
            *times = (struct spec){libc_##unit(value.interval_ns), libc_##unit(value.first_ns)};   \
        }                                                                                          \
    }                                                                                              \
    static int prefix##_set(intptr_t id, int flags, struct timer_value value,                      \
                            struct timer_value *old_value) {                                       \
        struct spec wanted;                                                                        \
        struct spec was = {0};                                                                     \
        struct spec *old = old_value ? &was : NULL;                                                \
        prefix##_store(&wanted, value);                                                            \
        int result = (set_call);                                                                   \
        if (old_value) {                                                                           \
            *old_value = prefix##_value(&was);                                                     \
        }                                                                                          \
        return result;                                                                             \
    }                                                                                              \
    static int prefix##_get(intptr_t id, struct timer_value *value) {                              \
        struct spec now = {0};                                                                     \
        int result = (get_call);                                                                   \
        *value = prefix##_value(&now);                                                             \
        return result;                                                                             \
    }                                                                                              \
    static const struct timer_ops prefix##_ops = {family, prefix##_set, prefix##_get};             \
    static bool prefix##_is_sound(const struct spec *times) {                                      \
        return times &&                                                                            \
               MIN_OF(prefix##_value(times).first_ns, prefix##_value(times).interval_ns) >= 0;     \
    }                                                                                              \
    static int prefix##_set_for_app(intptr_t id, int flags, const struct spec *wanted,             \
                                    struct spec *old, const void *caller) {                        \
        struct timer_request request = {&prefix##_ops, prefix##_set,           id,                 \
                                        flags,         prefix##_value(wanted), caller};            \
        struct timer_value was;                                                                    \
        int result = timers_set(&request, old ? &was : NULL);                                      \
        if (result == 0 && old) {                                                                  \
            prefix##_store(old, was);                                                              \
        }                                                                                          \
        return result;                                                                             \
    }                                                                                              \
    static int prefix##_get_for_app(intptr_t id, struct spec *now) {                               \
        struct timer_value value;                                                                  \
        int result = timers_get(&prefix##_ops, id, &value);                                        \
        if (result == 0) {                                                                         \
            prefix##_store(now, value);                                                            \
        }                                                                                          \
        return result;                                                                             \
    }

TIMER_OPS(descriptor, TIMER_FAMILY_DESCRIPTOR, itimerspec, timespec,
          LIBC(timerfd_settime)((int)id, flags, &wanted, old), LIBC(timerfd_gettime)((int)id, &now))
TIMER_OPS(posix, TIMER_FAMILY_POSIX, itimerspec, timespec,
          LIBC(timer_settime)((timer_t)id, flags, &wanted, old),
          LIBC(timer_gettime)((timer_t)id, &now))
TIMER_OPS(interval, TIMER_FAMILY_INTERVAL, itimerval, timeval,
          ((void)flags, LIBC(setitimer)((int)id, &wanted, old)), LIBC(getitimer)((int)id, &now))

/* NOLINTEND(bugprone-macro-parentheses,performance-no-int-to-ptr) */

static int hook_timerfd_settime(int fd, int flags, const struct itimerspec *wanted,
                                struct itimerspec *old) {
    return descriptor_is_sound(wanted) ? descriptor_set_for_app(fd, flags, wanted, old, CALLER)
                                       : LIBC(timerfd_settime)(fd, flags, wanted, old);
}
LIBC_EXPORT(timerfd_settime);

static int hook_timerfd_gettime(int fd, struct itimerspec *now) {
    return now ? descriptor_get_for_app(fd, now) : LIBC(timerfd_gettime)(fd, now);
}
LIBC_EXPORT(timerfd_gettime);

static int hook_timer_settime(timer_t timer, int flags, const struct itimerspec *wanted,
                              struct itimerspec *old) {
    return posix_is_sound(wanted) ? posix_set_for_app((intptr_t)timer, flags, wanted, old, CALLER)
                                  : LIBC(timer_settime)(timer, flags, wanted, old);
}

static int hook_timer_gettime(timer_t timer, struct itimerspec *now) {
    return now ? posix_get_for_app((intptr_t)timer, now) : LIBC(timer_gettime)(timer, now);
}
TIMER_EXPORT(timer_settime);
TIMER_EXPORT(timer_gettime);

/* Given no times, it disarms the timer. */
static int hook_setitimer(int which, const struct itimerval *wanted, struct itimerval *old) {
    const struct itimerval *times = wanted ? wanted : &(struct itimerval){0};
    return which == ITIMER_REAL && interval_is_sound(times)
               ? interval_set_for_app(which, 0, times, old, CALLER)
               : LIBC(setitimer)(which, wanted, old);
}
LIBC_EXPORT(setitimer);

static int hook_getitimer(int which, struct itimerval *now) {
    return which == ITIMER_REAL && now ? interval_get_for_app(which, now)
                                       : LIBC(getitimer)(which, now);
}
LIBC_EXPORT(getitimer);

/* The rest take no time_t. */
#ifndef SECOND_TIME_ABI

static int hook_timerfd_create(clockid_t clock, int flags) {
    int fd = LIBC(timerfd_create)(clock, flags);
    if (fd >= 0) {
        timers_note_created(TIMER_FAMILY_DESCRIPTOR, fd, clock);
    }
    return fd;
}
LIBC_EXPORT(timerfd_create);

static int hook_timer_create(clockid_t clock, struct sigevent *event, timer_t *timer) {
    int result = LIBC(timer_create)(clock, event, timer);
    if (result == 0) {
        timers_note_created(TIMER_FAMILY_POSIX, (intptr_t)*timer, clock);
    }
    return result;
}

static int hook_timer_delete(timer_t timer) {
    timers_forget(TIMER_FAMILY_POSIX, (intptr_t)timer);
    return LIBC(timer_delete)(timer);
}
TIMER_EXPORT(timer_create);
TIMER_EXPORT(timer_delete);

/* alarm has a system call of its own, and a seccomp filter may allow only that. */
static int set_alarm(intptr_t id, int flags, struct timer_value value, struct timer_value *old) {
    (void)id;
    (void)flags;
    unsigned seconds = LIBC(alarm)((unsigned)(value.first_ns / NS_PER_SECOND));
    *old = (struct timer_value){seconds * NS_PER_SECOND};
    return 0;
}

static unsigned hook_alarm(unsigned seconds) {
    struct timer_request request = {
        &interval_ops, set_alarm, ITIMER_REAL, 0, {seconds * NS_PER_SECOND}, CALLER};
    struct timer_value old;
    timers_set(&request, &old);
    /* To the nearest second, but 0 only for no alarm. */
    return (unsigned)MAX_OF((old.first_ns + NS_PER_SECOND / 2) / NS_PER_SECOND, old.first_ns > 0);
}
LIBC_EXPORT(alarm);

static useconds_t hook_ualarm(useconds_t first_us, useconds_t interval_us) {
    struct itimerval wanted = {{0, (long)interval_us}, {0, (long)first_us}};
    struct itimerval old;
    if (!interval_is_sound(&wanted)) {
        return LIBC(ualarm)(first_us, interval_us);
    }
    if (interval_set_for_app(ITIMER_REAL, 0, &wanted, &old, CALLER) != 0) {
        return (useconds_t)-1;
    }
    return (useconds_t)(libc_timeval_ns(&old.it_value) / NS_PER_US);
}
LIBC_EXPORT(ualarm);

#endif
