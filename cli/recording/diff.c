#include "cli/recording/diff.h"

#include "base/number.h"

#include <string.h>

enum {
    MIN_GATED_FRAMES = 16
};

static const enum aggregate percentiles[DIFF_GATE_COUNT] = {AGGREGATE_P50, AGGREGATE_P99};

/* Idle time is no cost. But a run that lacks busy_ms is comparable only by frame_ms. */
static const struct column *find_frame_time(const struct diff *diff) {
    static const struct column busy_ms = {"busy_ms", .unit = COLUMN_MS};
    static const struct column frame_ms = {"frame_ms", .unit = COLUMN_MS};
    const struct recording *run;
    for (size_t i = 0; (run = runs_at(diff->sides, i)); i++) {
        if (summary_column(run, busy_ms.name) == summary_column(run, frame_ms.name)) {
            return &frame_ms;
        }
    }
    return &busy_ms;
}

static bool add_change(struct diff *diff, const struct column *column, enum aggregate aggregate,
                       double busy_ms) {
    struct change *change = ARRAY_PUSH(&diff->changes);
    if (!change) {
        return false;
    }
    *change = (struct change){column, aggregate};
    return change_measure(change, diff->sides, busy_ms);
}

static bool add_column(struct diff *diff, const struct column *column, double busy_ms) {
    ARRAY_FOR_EACH (change, &diff->changes) {
        if (strcmp(change->column->name, column->name) == 0) {
            return true;
        }
    }
    bool has_memory = add_change(diff, column, AGGREGATE_MEAN, busy_ms);
    bool is_frame_time = !strcmp(column->name, "frame_ms") || !strcmp(column->name, "busy_ms");
    for (size_t i = 0; has_memory && is_frame_time && i < COUNT_OF(percentiles); i++) {
        has_memory = add_change(diff, column, percentiles[i], busy_ms);
    }
    return has_memory;
}

static bool add_columns(struct diff *diff) {
    struct change typical = {find_frame_time(diff), AGGREGATE_P50};
    bool has_memory = change_measure(&typical, diff->sides, UNKNOWN);
    const struct recording *run;
    for (size_t i = 0; (run = runs_at(diff->sides, i)); i++) {
        ARRAY_FOR_EACH (column, &run->columns) {
            has_memory = has_memory && add_column(diff, column, typical.values[SIDE_A]);
        }
    }
    return has_memory;
}

static bool check_length(const struct recording *run, const char *name, struct error *error) {
    const struct column *column = summary_column(run, name);
    size_t count = 0;
    for (size_t i = recording_first_counted(run); i < run->frames.count; i++) {
        count += number_known(column_value(column, i));
    }
    return count >= MIN_GATED_FRAMES ||
           FAIL(error,
                "'%.400s' has too few frames to tell: %zu with a time, and --fail-over needs %d",
                run->path, count, MIN_GATED_FRAMES);
}

static bool judge_gates(struct diff *diff, struct error *error) {
    const struct column *time = find_frame_time(diff);
    const struct recording *run;
    for (size_t i = 0; (run = runs_at(diff->sides, i)); i++) {
        if (!check_length(run, time->name, error)) {
            return false;
        }
    }
    for (size_t i = 0; i < DIFF_GATE_COUNT; i++) {
        struct gate *gate = &diff->gates[i];
        gate->change = (struct change){time, percentiles[i]};
        if (!change_measure(&gate->change, diff->sides, UNKNOWN)) {
            return FAIL(error, "out of memory");
        }
        gate->outcome = change_percent(&gate->change) <= diff->limit_percent ? GATE_PASSED
                        : gate->change.kind == CHANGE_HIGHER                 ? GATE_FAILED
                                                                             : GATE_UNCLEAR;
        diff->has_failed |= gate->outcome == GATE_FAILED;
    }
    return true;
}

bool diff_compare(struct diff *diff, struct error *error) {
    machine_compare(diff->sides, &diff->warnings);
    return (!number_known(diff->limit_percent) || judge_gates(diff, error)) &&
           (add_columns(diff) || FAIL(error, "out of memory"));
}

void diff_finish(struct diff *diff) {
    ARRAY_FINISH(&diff->changes);
}
