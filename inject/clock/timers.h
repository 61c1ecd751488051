/*
 * The app's kernel timers. A freeze disarms them, and a resume arms them with what they had left.
 * The calls for the hooks are safe in a signal handler, and take a lock only during a change.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

enum timer_family {
    TIMER_FAMILY_INTERVAL,
    TIMER_FAMILY_POSIX,
    TIMER_FAMILY_DESCRIPTOR,
};

struct timer_value {
    int64_t first_ns; /* 0 while it is disarmed */
    int64_t interval_ns;
};

/* Both return as libc does. `old` may be NULL. */
typedef int timer_setter(intptr_t id, int flags, struct timer_value value, struct timer_value *old);
typedef int timer_getter(intptr_t id, struct timer_value *value);

struct timer_ops {
    enum timer_family family;
    timer_setter *set;
    timer_getter *get;
};

void timers_note_created(enum timer_family family, intptr_t id, clockid_t clock);
void timers_forget(enum timer_family family, intptr_t id);

/* One call that the app makes to set a timer. */
struct timer_request {
    const struct timer_ops *ops;
    timer_setter *set; /* the call itself, which may be a coarser one than that of `ops` */
    intptr_t id;
    int flags;
    struct timer_value value;
    const void *caller;
};

int timers_set(const struct timer_request *request, struct timer_value *old);
int timers_get(const struct timer_ops *ops, intptr_t id, struct timer_value *value);

/* Around each change of virtual time. A freeze leaves them paused; pausing twice does nothing. */
void timers_pause(void);
void timers_resume(void);

/* Timers that were deferred until the end of the grace get their own time again. */
void timers_end_grace(void);
