/*
 * The C library's side of the clock hooks. A 32-bit libc has a second set of functions, under other
 * names, for apps built with a 64-bit time_t. The files of hooks are compiled once for each set.
 */
#pragma once

#include "base/number.h"
#include "inject/clock/waits.h"
#include "inject/preload/export.h"
#include "profiler/app_waits.h"

#include <sys/time.h>

#ifdef SECOND_TIME_ABI
#include "inject/preload/clock/time64_names.h"
#define LIBC_NAME(name) TIME64_##name
#else
#define LIBC_NAME(name) #name
#endif

struct libc_function {
    const char *name;
    _Atomic(void *) address;
};

/* Never NULL: what this libc lacks fails with ENOSYS. */
void *libc_find(struct libc_function *function);

/* As NEXT, but looked up when vhud is loaded, since a signal handler cannot look anything up. */
#define LIBC(name)                                                                                 \
    __extension__({                                                                                \
        static struct libc_function next                                                           \
            __attribute__((section("vhud_libc_functions"), used)) = {LIBC_NAME(name)};             \
        void *address = atomic_load_explicit(&next.address, memory_order_relaxed);                 \
        (__typeof__(name) *)(address ? address : libc_find(&next));                                \
    })

/* Exports hook_NAME to callers of any version. All versions of it must be the same function. */
#define LIBC_EXPORT(name)                                                                          \
    extern __typeof__(hook_##name) exported_##name __asm__(LIBC_NAME(name))                        \
        __attribute__((alias("hook_" #name), visibility("default")))

/* Exports it to callers of one version, which inject/exports.map must list. */
#define LIBC_EXPORT_VERSION(name, tag, version)                                                    \
    extern __typeof__(hook_##name) versioned_##tag##_##name                                        \
        __attribute__((alias("hook_" #name), visibility("default")));                              \
    __asm__(".symver versioned_" #tag "_" #name ", " #name version)

/* For a function that changed its form in that version, and moved into libc in 2.34. */
#define LIBC_EXPORT_SINCE(name, version)                                                           \
    LIBC_EXPORT_VERSION(name, older, version);                                                     \
    LIBC_EXPORT_VERSION(name, libc, "@GLIBC_2.34")

/* On i386, callers of glibc 2.0's form reach libc directly. */
#if defined(__i386__)
#define LIBC_EXPORT_SINCE_2_1(name) LIBC_EXPORT_SINCE(name, "@GLIBC_2.1")
#else
#define LIBC_EXPORT_SINCE_2_1(name) LIBC_EXPORT(name)
#endif

/* Negative for a time that the real call will refuse. */
static inline int64_t libc_parts_to_ns(int64_t seconds, int64_t nanoseconds) {
    if (seconds < 0 || nanoseconds < 0 || nanoseconds >= NS_PER_SECOND) {
        return -1;
    }
    bool is_never = seconds >= NEVER_NS / NS_PER_SECOND;
    return is_never ? NEVER_NS : seconds * NS_PER_SECOND + nanoseconds;
}

static inline int64_t libc_timespec_ns(const struct timespec *time) {
    return time ? libc_parts_to_ns(time->tv_sec, time->tv_nsec) : -1;
}

static inline int64_t libc_timeval_ns(const struct timeval *time) {
    bool is_sound = time && time->tv_usec >= 0 && time->tv_usec < NS_PER_SECOND / NS_PER_US;
    return is_sound ? libc_parts_to_ns(time->tv_sec, time->tv_usec * NS_PER_US) : -1;
}

static inline struct timespec libc_timespec(int64_t ns) {
    const int64_t max_ns = sizeof(time_t) < sizeof ns ? INT32_MAX * NS_PER_SECOND : INT64_MAX;
    return ns_to_timespec(MIN_OF(ns, max_ns));
}

/* Rounded up, since a time of zero disarms a timer. */
static inline struct timeval libc_timeval(int64_t ns) {
    struct timespec time = libc_timespec(ns + NS_PER_US - 1);
    return (struct timeval){time.tv_sec, time.tv_nsec / NS_PER_US};
}

/* The time to pass to the real call: the app's own, or `altered`. */
static inline const struct timespec *libc_wait_time(const struct timed_wait *wait,
                                                    const struct timespec *apps,
                                                    struct timespec *altered) {
    if (!wait->is_altered) {
        return apps;
    }
    *altered = libc_timespec(wait->real_ns);
    return altered;
}

/* Evaluates `call`, which takes the time as `real`, until it ends for good. Gives its result. */
#define LIBC_WAIT(wait, apps_time, call, timed_out)                                                \
    __extension__({                                                                                \
        struct timespec altered;                                                                   \
        long result;                                                                               \
        do {                                                                                       \
            const struct timespec *real = libc_wait_time(wait, apps_time, &altered);               \
            result = (call);                                                                       \
        } while ((timed_out) && wait_continues(wait));                                             \
        result;                                                                                    \
    })

/* After a sleep that a signal has ended, with what the real call has left in `left`. */
static inline void libc_correct_left(const struct timed_wait *wait, struct timespec *left) {
    if (left && wait->kind == WAIT_FOR_LENGTH) {
        *left = libc_timespec(wait_left_ns(wait, libc_timespec_ns(left)));
    }
}
