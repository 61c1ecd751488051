/* One surface's recent frames, and the steadier figures that are read from them. */
#pragma once

#include "profiler/frame_parts.h"
#include "profiler/lows.h"
#include "profiler/sample.h"

enum {
    HISTORY_FRAMES = 256
};

struct frame_time_sum {
    double ms;
    size_t frames;
};

/* A zeroed history is empty. */
struct history {
    struct sample samples[HISTORY_FRAMES];
    uint64_t added;
    struct frame_time_sum open_period;
    struct frame_time_sum closed_period;
    size_t pauses_in_a_row;
    struct frame_parts timed_parts; /* of the last frame whose calls were timed */
    struct tally tally;             /* of the newest frame */
    bool has_baseline;
    double baseline_ms;
    double elapsed_ms;
    double measured_at_ms[MAX_COUNTERS];        /* when a frame last had a value of its own */
    double raised_at_ms[BUILTIN_COUNTER_COUNT]; /* when it was last above 0 */
    struct lows lows;
    struct spread spread;
};

void history_finish(struct history *history);

/* Adds a frame that is about to be presented. Its time follows, by history_set_time. */
void history_add(struct history *history, const struct tally *tally, unsigned experiment_mask);
void history_set_time(struct history *history, const struct frame_duration *time);
struct sample *history_newest(struct history *history);

size_t history_count(const struct history *history);

/* 0 is the newest. */
const struct sample *history_sample(const struct history *history, size_t age);

/*
 * The mean over the last half second, which changes slowly enough to be read. Frames that follow a
 * pause are left out, and it is UNKNOWN if the app draws only such frames.
 */
double history_frame_ms(const struct history *history);

/* The share of the last two seconds in which the app waited for events, or UNKNOWN. */
double history_idle_share(const struct history *history);

/* Whether that share is so large that the frame time is no measure of the app's cost. */
bool history_is_idling(const struct history *history);

/* The same, or any frame in the history follows a pause, which would tower over a graph. */
bool history_has_pauses(const struct history *history);

/* Of the frames of the last half second that have it. */
double history_mean(const struct history *history, enum counter_id id);

/* How long ago a built-in counter was last above 0, the first frame aside; UNKNOWN for never. */
double history_ms_since_raised(const struct history *history, enum counter_id id);

/* The median busy time before any experiment was on, and under exactly `experiments` since. */
double history_before_ms(const struct history *history);
double history_after_ms(const struct history *history, unsigned experiment_mask);
