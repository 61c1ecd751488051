/* Statistics of a column over many frames. */
#pragma once

#include "base/choice.h"
#include "cli/recording/recording.h"

enum aggregate {
    AGGREGATE_MEAN,
    AGGREGATE_MIN,
    AGGREGATE_MAX,
    AGGREGATE_P50,
    AGGREGATE_P95,
    AGGREGATE_P99,
    AGGREGATE_SUM,
    AGGREGATE_COUNT,
};

extern const struct choices aggregate_choices;

/* A column's known values, in order. The caller frees `values`, which is NULL without memory. */
struct value_list {
    double *values;
    size_t count;
};

/* Of the frames that count. `column` may be NULL. */
struct value_list summary_gather(const struct recording *recording, const struct column *column);

/* UNKNOWN for no values. A percentile is by nearest rank, and reorders them. */
double summary_aggregate(struct value_list series, enum aggregate aggregate);

/* The value that would stand at `rank`, from 0, if they were sorted. It reorders them. */
double summary_select(struct value_list series, size_t rank);

/* As recording_column, but frame_ms stands in for busy_ms in a recording that lacks it. */
const struct column *summary_column(const struct recording *recording, const char *name);

/* Adds the column "stutters": 1 for a stutter, and 0 for any other frame that has a time. */
bool summary_add_stutters(struct recording *recording);

/* The frame rate without idle time, by the rules of profiler/lows.h. */
struct pace {
    const struct column *frame_ms;
    const struct column *busy_ms;
    double ms; /* the mean time of the frames that follow no pause; UNKNOWN for none */
};

struct pace summary_pace(const struct recording *recording);

/* Of the frame at an index, by the frames around it. It needs only the pace's columns. */
bool summary_is_stutter(const struct recording *recording, const struct pace *pace, size_t frame);

/* The time that gives a frame's rate. Idle time counts only as far as it keeps the pace. */
double summary_paced_ms(const struct pace *pace, size_t frame);

/* The low of the slowest one in `share` frames, in ms. UNKNOWN with fewer, or without memory. */
double summary_low_ms(const struct recording *recording, size_t share);

struct figure_text {
    char text[48];
};

/* With its unit, for people. */
struct figure_text summary_format(const struct column *column, double value);
