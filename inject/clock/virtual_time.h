/*
 * How the app's clocks run against the real ones. Reading takes no lock, and is safe in a handler.
 */
#pragma once

#include "base/real_time.h"

#include <stdatomic.h>
#include <stdbool.h>

enum {
    FULL_SPEED = 1000,
    /* A wait of up to this paces a worker or a mixer. A longer one may be a watchdog's. */
    SHORT_WAIT_NS = 50 * NS_PER_MS,
    /* Short waits run on for this much of a freeze and no more, since a watchdog may count them. */
    BRIEF_FREEZE_NS = 250 * NS_PER_MS,
};

/* Times from here on mean "never". Two of them can be added without overflow. */
#define NEVER_NS (INT64_MAX / 2)

struct virtual_time_change {
    int64_t speed;      /* in parts of FULL_SPEED */
    int64_t timeout_ns; /* from then on at full speed, as well */
    bool is_frozen;
};

/* One thread at a time may call these. */

/* Finds the code that keeps real time: the drivers' and vhud's. Not after a fork. */
void virtual_time_prepare(bool includes_wall);
void virtual_time_change(struct virtual_time_change change);

/* Starts the wait for `timeout_ns` again. False if it was over. */
bool virtual_time_restart_timeout(int64_t by_ns);

/* For any thread. */

void virtual_time_keep_thread_real(bool is_real);

/* After a resume, the app gets until this real time to show its watchdogs that it is alive. */
extern _Atomic int64_t virtual_time_grace_end_ns;

/* The real time at which the freeze loop last ran. */
extern _Atomic int64_t virtual_time_heartbeat_ns;

extern atomic_bool virtual_time_was_activated;

static inline bool virtual_time_is_active(void) {
    return atomic_load_explicit(&virtual_time_was_activated, memory_order_acquire);
}

bool virtual_time_is_apps_code(const void *address);

/* False for the drivers, for vhud, and for the thread that holds a frame frozen. */
bool virtual_time_applies_to(const void *caller);

/* Whether `clock` counts passing time, as CPU clocks do not, and whether virtual time alters it. */
bool virtual_time_knows_clock(clockid_t clock);
bool virtual_time_alters_clock(clockid_t clock);

struct clock_reading {
    int64_t real_ns;
    int64_t app_ns;
    int64_t speed;
    int64_t frozen_ns; /* in all freezes so far */
    int64_t freeze_ns; /* in the present one */
    bool is_frozen;
};

struct clock_reading virtual_time_read(clockid_t clock);

/* The app's time, which a monotonic clock never shows going back. */
int64_t virtual_time_read_steady_ns(clockid_t clock);

/* What the app's monotonic clock showed, or will show, at a timestamp from the kernel's. */
int64_t virtual_time_shift_timestamp_ns(int64_t real_ns);

/* The real time for `left_ns` to pass on the app's clock. For a stopped one, a little over it. */
int64_t virtual_time_real_span_ns(const struct clock_reading *now, int64_t left_ns);
