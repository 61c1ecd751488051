#include "cli/recording/change.h"

#include "base/number.h"

#include <stdlib.h>

enum {
    /* Neighbouring frames are correlated, so the variance is estimated by batch means. */
    BATCHES = 8,
    MIN_BATCHES = 4,
    MIN_RUNS_FOR_SPREAD = 3,
    RUNS_PER_TRIMMED = 5,
};

/* A counter in those runs of one side that have it. */
struct side {
    ARRAY(struct value_list) runs;
    size_t fewest_values;
    bool is_polled;
    double value;
    double least; /* of the runs' values */
    double most;
    double run_variance;     /* of `value`, by the spread of the runs; UNKNOWN for one run */
    double trimmed_variance; /* the same without the extreme runs */
    double batches[BATCHES]; /* the mean over the runs */
};

const struct recording *runs_at(const struct runs sides[SIDE_COUNT], size_t index) {
    if (index < sides[SIDE_A].count) {
        return &sides[SIDE_A].items[index];
    }
    index -= sides[SIDE_A].count;
    return index < sides[SIDE_B].count ? &sides[SIDE_B].items[index] : NULL;
}

static double square(double value) {
    return value * value;
}

static double mean_of(const double *values, size_t count) {
    /* A mean does not reorder them. */
    return summary_aggregate((struct value_list){(double *)values, count}, AGGREGATE_MEAN);
}

static double sum_squared_deviations(const double *values, size_t count) {
    double mean = mean_of(values, count);
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += square(values[i] - mean);
    }
    return sum;
}

static bool gather(struct side *side, const struct runs *runs, const char *name) {
    side->fewest_values = SIZE_MAX;
    for (const struct recording *run = runs->items; run < runs->items + runs->count; run++) {
        struct value_list *series = ARRAY_PUSH(&side->runs);
        if (!series) {
            return false;
        }
        *series = summary_gather(run, summary_column(run, name));
        if (!series->values) {
            return false;
        }
        if (series->count == 0) {
            free(series->values);
            side->runs.count--;
            continue;
        }
        side->fewest_values = MIN_OF(side->fewest_values, series->count);
        side->is_polled |= series->count + recording_first_counted(run) < run->frames.count;
    }
    return true;
}

/* Returns the run's value. */
static double measure_run(struct side *side, struct value_list series, enum aggregate aggregate,
                          size_t batches) {
    double values[BATCHES];
    for (size_t batch = 0; batch < batches; batch++) {
        size_t start = series.count * batch / batches;
        size_t end = series.count * (batch + 1) / batches;
        values[batch] =
            summary_aggregate((struct value_list){series.values + start, end - start}, aggregate);
    }
    double value = summary_aggregate(series, aggregate);
    /* A short batch's p99 is its worst frame, whose size has no bearing on the run's p99. */
    for (size_t batch = 0; batch < batches; batch++) {
        side->batches[batch] +=
            (aggregate == AGGREGATE_P99 ? MIN_OF(values[batch], value) : values[batch]) /
            (double)side->runs.count;
    }
    return value;
}

static double variance_of_mean(const double *values, size_t count, size_t kept) {
    return kept > 1 ? sum_squared_deviations(values, count) / (double)(kept * (kept - 1)) : UNKNOWN;
}

/* Yuen's trimmed mean and its variance, so that one disturbed run in five decides nothing. */
static void combine_runs(struct side *side, double *values, size_t count) {
    size_t trimmed = count / RUNS_PER_TRIMMED;
    size_t kept = count - 2 * trimmed;
    number_median(values, count); /* sorts them */
    side->value = mean_of(values + trimmed, kept);
    side->least = values[0];
    side->most = values[count ? count - 1 : 0];
    side->run_variance = variance_of_mean(values, count, count);
    for (size_t i = 0; i < trimmed; i++) {
        values[i] = values[trimmed];
        values[count - 1 - i] = values[count - 1 - trimmed];
    }
    side->trimmed_variance = variance_of_mean(values, count, kept);
}

static bool measure_side(struct side *side, enum aggregate aggregate, size_t batches) {
    double *values = calloc(side->runs.count + 1, sizeof *values);
    if (!values) {
        return false;
    }
    for (size_t i = 0; i < side->runs.count; i++) {
        values[i] = measure_run(side, side->runs.items[i], aggregate, batches);
    }
    combine_runs(side, values, side->runs.count);
    free(values);
    return true;
}

/* Scenes that differ alike on both sides are no noise, which pairing the batches shows. */
static double find_variance_within(const struct side *sides, size_t batches) {
    const struct side *a = &sides[SIDE_A];
    const struct side *b = &sides[SIDE_B];
    if (batches < MIN_BATCHES) {
        return UNKNOWN;
    }
    double ratio = a->value > 0 && b->value > 0 ? b->value / a->value : 1;
    double residuals[BATCHES];
    for (size_t i = 0; i < batches; i++) {
        /* On the scale of the higher side, so that no noise is scaled down. */
        residuals[i] = (b->batches[i] - ratio * a->batches[i]) / MIN_OF(ratio, 1);
    }
    double paired = sum_squared_deviations(residuals, batches);
    double unpaired =
        sum_squared_deviations(a->batches, batches) + sum_squared_deviations(b->batches, batches);
    return MIN_OF(paired, unpaired) / (double)(batches * (batches - 1));
}

/*
 * A lone run is taken to vary as much as each run of the other side. The extreme runs are left out
 * only if the sides do not overlap, since a machine may be quick in some runs and slow in others.
 */
static double find_variance_between(const struct side *sides) {
    bool are_apart =
        sides[SIDE_A].most < sides[SIDE_B].least || sides[SIDE_B].most < sides[SIDE_A].least;
    double sum = 0;
    for (size_t i = 0; i < SIDE_COUNT; i++) {
        const struct side *side = &sides[i];
        const struct side *other = &sides[SIDE_COUNT - 1 - i];
        if (side->runs.count == 1) {
            sum += other->run_variance * (double)other->runs.count;
        } else {
            sum += are_apart ? side->trimmed_variance : side->run_variance;
        }
    }
    return sum;
}

static bool has_spread(const struct side *sides) {
    return MIN_OF(sides[SIDE_A].runs.count, sides[SIDE_B].runs.count) >= MIN_RUNS_FOR_SPREAD;
}

/* Two runs differ by more than one does within itself. A floor stands in for what is not known. */
static double find_floor(const struct column *column, const struct side *sides, double busy_ms) {
    const double share = has_spread(sides) ? 0.02 : 0.05;
    const double share_of_frame = 0.01;
    bool is_time = column->unit == COLUMN_MS;
    bool is_polled = sides[SIDE_A].is_polled || sides[SIDE_B].is_polled;
    bool is_measured = is_time || ((column->flags & COLUMN_IS_LEVEL) && is_polled);
    double floor = is_measured ? share * MAX_OF(sides[SIDE_A].value, sides[SIDE_B].value) : 0;
    return is_time && floor < share_of_frame * busy_ms ? share_of_frame * busy_ms : floor;
}

static double find_noise(const struct side *sides, size_t batches, double floor) {
    const double standard_errors = 3.5;
    double within = find_variance_within(sides, batches);
    double between = find_variance_between(sides);
    bool is_between = between > within || (has_spread(sides) && !number_known(within));
    double noise = standard_errors * __builtin_sqrt(is_between ? between : within);
    return noise < floor ? floor : noise;
}

/*
 * A percentile jumps when one frame moves across a gap between quick and slow frames. So the shares
 * of the frames that lie above the midpoint must differ too, by a z-test at 99%.
 */
static bool shares_differ(const struct side *sides) {
    const double min_z = 2.58;
    double midpoint = (sides[SIDE_A].value + sides[SIDE_B].value) / 2;
    double above[SIDE_COUNT] = {0};
    double counts[SIDE_COUNT] = {0};
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        ARRAY_FOR_EACH (series, &sides[side].runs) {
            counts[side] += (double)series->count;
            for (size_t i = 0; i < series->count; i++) {
                above[side] += series->values[i] > midpoint;
            }
        }
    }
    double share = (above[SIDE_A] + above[SIDE_B]) / (counts[SIDE_A] + counts[SIDE_B]);
    double variance = share * (1 - share) * (1 / counts[SIDE_A] + 1 / counts[SIDE_B]);
    return square(above[SIDE_B] / counts[SIDE_B] - above[SIDE_A] / counts[SIDE_A]) >
           square(min_z) * variance;
}

static enum change_kind judge(const struct change *change, const struct side *sides,
                              size_t batches) {
    double difference = change->values[SIDE_B] - change->values[SIDE_A];
    if (sides[SIDE_A].runs.count + sides[SIDE_B].runs.count == 0) {
        return CHANGE_UNMEASURED;
    }
    if (!number_known(difference)) {
        return batches < MIN_BATCHES ? CHANGE_TOO_FEW_VALUES : CHANGE_IN_ONLY_ONE;
    }
    if (difference == 0) {
        return CHANGE_SAME;
    }
    if (__builtin_fabs(difference) <= change->noise) {
        return CHANGE_WITHIN_NOISE;
    }
    bool may_have_jumped =
        change->aggregate != AGGREGATE_MEAN && !has_spread(sides) && !shares_differ(sides);
    if (!number_known(change->noise) || may_have_jumped) {
        return CHANGE_TOO_FEW_VALUES;
    }
    return difference > 0 ? CHANGE_HIGHER : CHANGE_LOWER;
}

bool change_measure(struct change *change, const struct runs runs[SIDE_COUNT], double busy_ms) {
    struct side sides[SIDE_COUNT] = {0};
    size_t batches = BATCHES;
    bool has_memory = true;
    for (size_t i = 0; has_memory && i < SIDE_COUNT; i++) {
        has_memory = gather(&sides[i], &runs[i], change->column->name);
        batches = MIN_OF(batches, sides[i].fewest_values);
    }
    for (size_t i = 0; has_memory && i < SIDE_COUNT; i++) {
        has_memory = measure_side(&sides[i], change->aggregate, batches);
        change->values[i] = sides[i].value;
    }
    if (has_memory) {
        bool is_in_both = number_known(sides[SIDE_A].value + sides[SIDE_B].value);
        double floor = find_floor(change->column, sides, busy_ms);
        change->noise = is_in_both ? find_noise(sides, batches, floor) : UNKNOWN;
        change->kind = judge(change, sides, batches);
    }
    for (size_t i = 0; i < SIDE_COUNT; i++) {
        ARRAY_FOR_EACH (series, &sides[i].runs) {
            free(series->values);
        }
        ARRAY_FINISH(&sides[i].runs);
    }
    return has_memory;
}

double change_percent(const struct change *change) {
    double difference = change->values[SIDE_B] - change->values[SIDE_A];
    return difference == 0 ? 0 : 100 * difference / __builtin_fabs(change->values[SIDE_A]);
}
