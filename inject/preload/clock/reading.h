#pragma once

#include "inject/clock/deadline_source.h"
#include "inject/preload/clock/libc.h"

/* Gives the app's time, if the code at `caller` sees another than the real one on `clock`. */
static inline bool reading_replace(clockid_t clock, struct timespec *time, const void *caller) {
    if (!virtual_time_is_active() || !time || !virtual_time_alters_clock(clock) ||
        !virtual_time_applies_to(caller)) {
        return false;
    }
    int64_t app_ns = virtual_time_read_steady_ns(clock);
    deadline_source_note_reading(app_ns);
    *time = libc_timespec(app_ns);
    return true;
}
