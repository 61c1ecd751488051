/* Timing one surface's frames from the account of the thread that presents them. */
#pragma once

#include "profiler/frame_parts.h"

#include <stddef.h>

enum {
    FRAME_CLOCK_USUAL_FRAMES = 15
};

/* The running totals at one moment. Those of the CPU are UNKNOWN where they were not read. */
struct frame_reading {
    struct time_totals totals;
    int64_t own_everywhere_ns;
    double own_on_gpu_ms;
    uint64_t freezes;
    double thread_cpu_ms;
    double process_cpu_ms;
    double helper_threads_ms;
};

/* A zeroed one has had no frame. */
struct frame_clock {
    struct frame_reading began;
    bool is_timed;
    uint64_t captured_calls;
    double clock_reading_ms;    /* what one reading of the clock costs */
    double other_threads_ms[2]; /* the CPU time of the app's other threads, at either end */
    /* The last frames that vhud left alone */
    struct frame_parts usual[FRAME_CLOCK_USUAL_FRAMES];
    size_t usual_count;
};

static inline int64_t frame_clock_began_ns(const struct frame_clock *clock) {
    return clock->began.totals.at_ns;
}

/* Once the frame's plan is known. `is_timed` needs ACCOUNT_SLEEPS. */
void frame_clock_plan(struct frame_clock *clock, enum account_detail detail, bool is_timed);

/* Before the present of a frame whose capture has kept its own work out of the account. */
void frame_clock_note_capture(struct frame_clock *clock, uint64_t calls);

/* The frame under way so far, less all that may be vhud's. */
struct frame_duration frame_clock_peek(const struct frame_clock *clock);

/* The same, from a reading of the caller's. */
struct frame_duration frame_clock_peek_at(const struct frame_clock *clock,
                                          const struct frame_reading *now);

/* After a present, which also begins the next frame. */
struct frame_duration frame_clock_end_frame(struct frame_clock *clock);

/* The same, from a reading of the caller's. */
struct frame_duration frame_clock_add(struct frame_clock *clock, const struct frame_reading *ended);

/* The frame under way of every surface has no time. Needs the session's lock. */
void frame_clock_note_freeze(void);
