#include "inject/preload/clock/conditions.h"

#include "base/array.h"

#include <semaphore.h>
#include <threads.h>

enum {
    /* A signal can still slip in between the look at the count and the wait. */
    RECOUNT_NS = 50 * NS_PER_MS,
};

static atomic_uint signal_counts[4093];

/* Where a condition keeps one of its attributes. glibc has no call to ask, and has moved them. */
struct attribute_bit {
    unsigned char offset;
    unsigned char mask;
};

static _Atomic struct attribute_bit monotonic_bit;
static _Atomic struct attribute_bit shared_bit;

static struct attribute_bit find_bit(int (*set)(pthread_condattr_t *attributes, int value),
                                     int value) {
    pthread_condattr_t attributes;
    pthread_cond_t condition;
    pthread_condattr_init(&attributes);
    set(&attributes, value);
    pthread_cond_init(&condition, &attributes);
    /* A condition with no attributes is all zeros. */
    const unsigned char *bytes = (const unsigned char *)&condition;
    struct attribute_bit bit = {0};
    for (size_t i = 0; i < sizeof condition; i++) {
        bit = bytes[i] ? (struct attribute_bit){(unsigned char)i, bytes[i]} : bit;
    }
    pthread_cond_destroy(&condition);
    return bit;
}

static void find_bits(void) {
    monotonic_bit = find_bit(pthread_condattr_setclock, CLOCK_MONOTONIC);
    shared_bit = find_bit(pthread_condattr_setpshared, PTHREAD_PROCESS_SHARED);
}

/* Not by pthread_once, which makes a system call. Threads that race here find the same. */
UNINSTRUMENTED static bool has_bit(const void *condition,
                                   const _Atomic struct attribute_bit *where) {
    static atomic_bool are_found;
    if (!are_found) {
        find_bits();
        are_found = true;
    }
    struct attribute_bit bit = *where;
    return ((const volatile unsigned char *)condition)[bit.offset] & bit.mask;
}

clockid_t conditions_clock(const pthread_cond_t *condition) {
    return has_bit(condition, &monotonic_bit) ? CLOCK_MONOTONIC : CLOCK_REALTIME;
}

static atomic_uint *count_of(const void *condition) {
    return &signal_counts[(uintptr_t)condition % COUNT_OF(signal_counts)];
}

unsigned conditions_count_signals(const void *condition) {
    return virtual_time_is_active() ? *count_of(condition) : 0;
}

bool conditions_may_wait_again(const void *condition, unsigned signals, struct timed_wait *wait) {
    wait_shorten(wait, RECOUNT_NS);
    /* Another process's signals are not counted. */
    return conditions_count_signals(condition) == signals && !has_bit(condition, &shared_bit);
}

#define SIGNAL_HOOK(name, type)                                                                    \
    static int hook_##name(type condition) {                                                       \
        if (virtual_time_is_active() && virtual_time_is_apps_code(CALLER)) {                       \
            ++*count_of(condition);                                                                \
        }                                                                                          \
        app_waits_note_signal(condition);                                                          \
        return LIBC(name)(condition);                                                              \
    }

SIGNAL_HOOK(pthread_cond_signal, pthread_cond_t *)
SIGNAL_HOOK(pthread_cond_broadcast, pthread_cond_t *)
SIGNAL_HOOK(cnd_signal, cnd_t *)
SIGNAL_HOOK(cnd_broadcast, cnd_t *)
CONDITION_EXPORT(pthread_cond_signal);
CONDITION_EXPORT(pthread_cond_broadcast);
LIBC_EXPORT(cnd_signal);
LIBC_EXPORT(cnd_broadcast);

/* These have no timeout, and are hooked only because a render thread is idle in them. */
static int hook_pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex) {
    APP_WAIT(APP_WAITS_FOR_THREAD, condition);
    return LIBC(pthread_cond_wait)(condition, mutex);
}
CONDITION_EXPORT(pthread_cond_wait);

static int hook_cnd_wait(cnd_t *condition, mtx_t *mutex) {
    APP_WAIT(APP_WAITS_FOR_THREAD, condition);
    return LIBC(cnd_wait)(condition, mutex);
}
LIBC_EXPORT(cnd_wait);

static int hook_sem_wait(sem_t *semaphore) {
    APP_WAIT(APP_WAITS_FOR_THREAD, NULL);
    return LIBC(sem_wait)(semaphore);
}
LIBC_EXPORT_SINCE_2_1(sem_wait);
