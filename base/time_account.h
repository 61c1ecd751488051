/*
 * Where a thread's time goes. At any moment the thread is in exactly one part, so the parts add up.
 * Each thread has an account of its own. All of this is safe in a signal handler, keeps errno and
 * uses no floating point.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum frame_part {
    PART_APP,      /* also the calls that are not timed */
    PART_DRIVER,   /* in calls, or waiting for the driver's own threads */
    PART_GPU_WAIT, /* in calls that wait for the GPU */
    PART_PRESENT,
    PART_BLOCKED, /* asleep outside the API; the run queue does not count */
    PART_IDLE,    /* waiting for events */
    PART_HUD,     /* vhud's usual share: the HUD and its bookkeeping */
    PART_COUNT,
    /* These two are no part of the app's frame. base/own_time.h enters them. */
    PART_DISTURBANCE = PART_COUNT,
    PART_FORCED_WAIT,
    ACCOUNT_PART_COUNT,
};

/* Ends the stretch under way. Returns the part that it was in, for the caller to enter again. */
enum frame_part time_account_enter(enum frame_part part);

/* The same, but `ns` of the stretch that ends go to `other` instead. */
void time_account_split(enum frame_part part, enum frame_part other, int64_t ns);

/*
 * Before a wait for a software renderer, whose threads may have kept this one from the CPU. What
 * the HUD's stretch under way has spent off the CPU goes to `wait`.
 */
void time_account_yield_to(enum frame_part wait);

enum frame_part time_account_part(void);

/*
 * Around vhud's bookkeeping in one of the app's calls. It reads the clock only if `is_timed`, and
 * if the time would otherwise be the app's or the driver's. Begin returns what end takes.
 */
static inline enum frame_part time_account_begin_notes(bool is_timed) {
    bool counts = __builtin_expect(is_timed, false) && time_account_part() <= PART_DRIVER;
    return counts ? time_account_enter(PART_HUD) : PART_HUD;
}

static inline void time_account_end_notes(enum frame_part before) {
    if (__builtin_expect(before != PART_HUD, false)) {
        time_account_enter(before);
    }
}

/* The time in `part` so far, without the stretch that is under way. */
int64_t time_account_ns(enum frame_part part);

enum {
    ACCOUNT_OWN_STRETCHES = 16
};

/* The last long stretches in PART_DISTURBANCE and PART_FORCED_WAIT, in no order. Some may be 0. */
struct own_stretch {
    int64_t began_ns;
    int64_t ended_ns;
};

struct own_stretch time_account_own_stretch(size_t index);

/* How hard the account looks for sleeps inside a part. Each step costs system calls. */
enum account_detail {
    ACCOUNT_CLOSED, /* the thread has presented no frame */
    ACCOUNT_WALL_CLOCK,
    ACCOUNT_CPU_CLOCKS,
    ACCOUNT_SLEEPS, /* only while the calls are timed, or the driver's sleeps would be the app's */
};

void time_account_set_detail(enum account_detail detail);
enum account_detail time_account_detail(void);

/* Since the thread began. */
struct time_totals {
    uint64_t thread; /* a serial number, from 1 */
    int64_t at_ns;
    int64_t ns[ACCOUNT_PART_COUNT];
    uint64_t stretches[ACCOUNT_PART_COUNT]; /* each has read the clock once */
    int64_t disturbance_cpu_ns;
};

struct time_totals time_account_read(void);
