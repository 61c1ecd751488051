#include "cli/recording/summary.h"

#include "base/number.h"
#include "profiler/lows.h"

#include <assert.h>
#include <stdlib.h>

static const char *const aggregate_names[AGGREGATE_COUNT] = {"mean", "min", "max", "p50",
                                                             "p95",  "p99", "sum"};
const struct choices aggregate_choices = CHOICES("statistic", aggregate_names);

struct value_list summary_gather(const struct recording *recording, const struct column *column) {
    size_t filled = column ? column->filled : 0;
    struct value_list series = {calloc(filled + 1, sizeof(double))};
    for (size_t frame = recording_first_counted(recording); series.values && frame < filled;
         frame++) {
        if (number_known(column->values[frame])) {
            series.values[series.count++] = column->values[frame];
        }
    }
    return series;
}

static void swap(double *first, double *second) {
    double kept = *first;
    *first = *second;
    *second = kept;
}

/* Quickselect, since a sort would take more than linear time. */
double summary_select(struct value_list series, size_t rank) {
    assert(rank < series.count);
    double *values = series.values;
    size_t low = 0;
    size_t high = series.count;
    for (uint64_t round = 0; low < high; round++) {
        double pivot = values[low + id_hash(0, &round, sizeof round) % (high - low)];
        size_t less = low;
        size_t greater = high;
        for (size_t at = low; at < greater;) {
            if (values[at] < pivot) {
                swap(&values[at++], &values[less++]);
            } else if (values[at] > pivot) {
                swap(&values[at], &values[--greater]);
            } else {
                at++;
            }
        }
        if (rank >= less && rank < greater) {
            return pivot;
        }
        high = rank < less ? less : high;
        low = rank < less ? low : greater;
    }
    return UNKNOWN;
}

double summary_aggregate(struct value_list series, enum aggregate aggregate) {
    static const uint64_t percents[] = {
        [AGGREGATE_MAX] = 100, [AGGREGATE_P50] = 50, [AGGREGATE_P95] = 95, [AGGREGATE_P99] = 99};
    if (series.count == 0) {
        return UNKNOWN;
    }
    if (aggregate != AGGREGATE_MEAN && aggregate != AGGREGATE_SUM) {
        size_t rank = (size_t)((percents[aggregate] * series.count + 99) / 100);
        return summary_select(series, rank ? rank - 1 : 0);
    }
    /* Sums the differences from the first value, so that the mean of equal values is exact. */
    double count = (double)series.count;
    double excess = 0;
    for (size_t i = 0; i < series.count; i++) {
        excess += series.values[i] - series.values[0];
    }
    return aggregate == AGGREGATE_SUM ? series.values[0] * count + excess
                                      : series.values[0] + excess / count;
}

const struct column *summary_column(const struct recording *recording, const char *name) {
    const struct column *column = recording_column(recording, name);
    bool needs_stand_in =
        text_equals_in_any_case(name, "busy_ms") && (!column || column->is_app_counter);
    return needs_stand_in ? recording_column(recording, "frame_ms") : column;
}

struct pace summary_pace(const struct recording *recording) {
    struct pace pace = {recording_column(recording, "frame_ms"),
                        summary_column(recording, "busy_ms")};
    size_t count = 0;
    for (size_t frame = recording_first_counted(recording); frame < recording->frames.count;
         frame++) {
        double ms = column_value(pace.frame_ms, frame);
        if (number_known(ms) && !lows_follows_pause(ms, column_value(pace.busy_ms, frame))) {
            pace.ms += ms;
            count++;
        }
    }
    pace.ms = count ? pace.ms / (double)count : UNKNOWN;
    return pace;
}

double summary_paced_ms(const struct pace *pace, size_t frame) {
    double ms = column_value(pace->frame_ms, frame);
    double shown_ms = lows_at_pace_ms(column_value(pace->busy_ms, frame), pace->ms);
    return shown_ms < ms ? shown_ms : ms;
}

double summary_low_ms(const struct recording *recording, size_t share) {
    struct pace pace = summary_pace(recording);
    struct value_list series = summary_gather(recording, pace.busy_ms);
    size_t slow = series.count / share;
    double ms = UNKNOWN;
    if (slow > 0) {
        /* That leaves the slowest at the end. */
        summary_select(series, series.count - slow);
        ms = summary_aggregate((struct value_list){series.values + series.count - slow, slow},
                               AGGREGATE_MEAN);
    }
    free(series.values);
    return lows_at_pace_ms(ms, pace.ms);
}

/* Compares with the neighbours, so that a heavier scene is not taken for a run of stutters. */
bool summary_is_stutter(const struct recording *recording, const struct pace *pace, size_t frame) {
    const size_t radius = LOWS_NEIGHBOURS;
    const struct recorded_frame *frames = recording->frames.items;
    double frame_ms = column_value(pace->frame_ms, frame);
    double busy_ms = column_value(pace->busy_ms, frame);
    int votes = 0;
    for (size_t other = frame - MIN_OF(frame, radius);
         other <= frame + radius && other < recording->frames.count; other++) {
        if (other != frame && frames[other].surface == frames[frame].surface) {
            votes += lows_vote(frame_ms, busy_ms, column_value(pace->frame_ms, other),
                               column_value(pace->busy_ms, other));
        }
    }
    return votes >= LOWS_MIN_VOTES;
}

bool summary_add_stutters(struct recording *recording) {
    struct column *stutters = ARRAY_PUSH(&recording->columns);
    if (!stutters) {
        return false;
    }
    *stutters = (struct column){"stutters", "stutters"};
    struct pace pace = summary_pace(recording);
    for (size_t frame = 0; pace.busy_ms && frame < pace.busy_ms->filled; frame++) {
        if (number_known(pace.busy_ms->values[frame]) &&
            !column_set(stutters, frame, summary_is_stutter(recording, &pace, frame))) {
            return false;
        }
    }
    return true;
}

struct figure_text summary_format(const struct column *column, double value) {
    static const char *const units[COLUMN_UNIT_COUNT] = {"", " ms", "", "%"};
    struct figure_text figure = {"n/a"};
    double size = __builtin_fabs(value);
    if (column->unit == COLUMN_BYTES) {
        number_format_bytes(figure.text, value);
    } else if (number_known(value)) {
        text_format(figure.text, sizeof figure.text,
                    column->unit == COLUMN_MS     ? "%.3f%s"
                    : size >= 1000 && size < 1e15 ? "%.0f%s"
                                                  : "%.4g%s",
                    value, units[column->unit]);
    }
    return figure;
}
