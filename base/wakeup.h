/* Waking one of vhud's threads. A zeroed one is ready for use. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

struct wakeup {
    atomic_int is_due;
};

/* Safe in a signal handler once somebody has waited, and keeps errno. */
void wakeup_send(struct wakeup *wakeup);

/* Until one is sent, or has been since the last wait, or for that long in real time. */
void wakeup_wait(struct wakeup *wakeup, int64_t timeout_ns);
