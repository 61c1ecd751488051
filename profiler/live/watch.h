/* Frames of the running app whose calls were timed, and what is typical of them. */
#pragma once

#include "profiler/frame_parts.h"
#include "profiler/live/call_table.h"

/* The first are those of `enum frame_part`. All but the draws are in ms. */
enum watched {
    WATCHED_APP = PART_APP,
    WATCHED_DRIVER = PART_DRIVER,
    WATCHED_GPU_WAIT = PART_GPU_WAIT,
    WATCHED_PRESENT = PART_PRESENT,
    WATCHED_BLOCKED = PART_BLOCKED,
    WATCHED_IDLE = PART_IDLE,
    WATCHED_HUD = PART_HUD,
    WATCHED_BUSY = PART_COUNT,
    WATCHED_ELAPSED, /* by the clock, with vhud's disturbances */
    WATCHED_WORKERS, /* the CPU time of the app's other threads */
    WATCHED_CROWDED, /* in the run queue, behind the threads of a software renderer */
    WATCHED_UPLOADS, /* the part of the driver's time that moves data */
    WATCHED_DISPATCHES,
    WATCHED_LISTS,
    WATCHED_DRAIN, /* vhud's wait for the GPU before the present */
    WATCHED_GPU,   /* the GPU's busy time, by the live timer */
    WATCHED_DRAWS,
    WATCHED_COUNT,
};

struct watched_frame {
    double of[WATCHED_COUNT];
};

/* `calls` are the frame's own, or NULL. The drain is left at 0, and the GPU's time UNKNOWN. */
struct watched_frame watch_frame(const struct frame_duration *time, const struct call_table *calls,
                                 double draws);

enum {
    WATCH_MAX_FRAMES = 400
};

/* Means, since only they add up, and since a full queue stalls the app in bursts. */
struct watch_summary {
    size_t frames;
    double mean[WATCHED_COUNT];
    double margin[WATCHED_COUNT]; /* half of the 95% confidence interval */
    double least[WATCHED_COUNT];
    double most[WATCHED_COUNT];
};

enum hitch_rule {
    HITCH_LEFT_OUT, /* if there is just one */
    HITCH_COUNTED,
};

struct watch_summary watch_sum_up(const struct watched_frame *frames, size_t count,
                                  enum hitch_rule rule);

/* All are UNKNOWN without frames. The spread is the median absolute deviation. */
double watch_mean(const struct watched_frame *frames, size_t count, enum watched what);
double watch_median(const struct watched_frame *frames, size_t count, enum watched what);
double watch_spread(const struct watched_frame *frames, size_t count, enum watched what);
