#include "base/number.h"
#include "cli/recording/compare.h"
#include "cli/recording/summary.h"

#include <stdlib.h>
#include <string.h>

/* Neighbouring frames are correlated, so the variance is estimated by batch means. */
enum {
    BATCHES = 8,
    MIN_BATCHES = 4,
};

struct side {
    double value;
    double variance; /* of that value; UNKNOWN with too few frames */
    bool is_polled;
};

struct diff {
    FILE *out;
    const struct recording *recordings[2];
    double busy_ms; /* of a typical frame */
    size_t changes;
    bool is_out_of_memory;
};

static double find_variance(struct value_list series, enum aggregate aggregate) {
    size_t batches = MIN_OF(series.count, (size_t)BATCHES);
    double values[BATCHES];
    for (size_t batch = 0; batch < batches; batch++) {
        size_t start = series.count * batch / batches;
        size_t end = series.count * (batch + 1) / batches;
        values[batch] =
            summary_aggregate((struct value_list){series.values + start, end - start}, aggregate);
    }
    double mean = summary_aggregate((struct value_list){values, batches}, AGGREGATE_MEAN);
    double squares = 0;
    for (size_t batch = 0; batch < batches; batch++) {
        squares += (values[batch] - mean) * (values[batch] - mean);
    }
    return batches < MIN_BATCHES ? UNKNOWN : squares / (double)(batches * (batches - 1));
}

static struct side measure(struct diff *diff, const struct recording *recording, const char *name,
                           enum aggregate aggregate) {
    size_t first = recording_first_counted(recording);
    struct value_list series = summary_gather(recording, summary_column(recording, name));
    struct side side = {.variance = find_variance(series, aggregate)};
    side.value = summary_aggregate(series, aggregate);
    side.is_polled = series.count + first < recording->frames.count;
    diff->is_out_of_memory |= !series.values;
    free(series.values);
    return side;
}

/*
 * noise = max(3.5 * sqrt(variance A + variance B), floor). Two runs differ by more than one run
 * does within itself, so a measured value has a floor of 5%, and a time also of 1% of the frame.
 */
static double find_noise(const struct diff *diff, const struct column *column,
                         const struct side *sides) {
    const double standard_errors = 3.5;
    const double min_share = 0.05;
    const double min_share_of_frame = 0.01;
    double noise = standard_errors * __builtin_sqrt(sides[0].variance + sides[1].variance);
    bool is_time = column->unit == COLUMN_MS;
    bool is_measured = is_time || ((column->flags & COLUMN_IS_LEVEL) &&
                                   (sides[0].is_polled || sides[1].is_polled));
    double floor = is_measured ? min_share * MAX_OF(sides[0].value, sides[1].value) : 0;
    if (is_time && floor < min_share_of_frame * diff->busy_ms) {
        floor = min_share_of_frame * diff->busy_ms;
    }
    return noise < floor ? floor : noise;
}

static void compare(struct diff *diff, const struct column *column, enum aggregate aggregate) {
    struct side sides[2];
    for (size_t i = 0; i < 2; i++) {
        sides[i] = measure(diff, diff->recordings[i], column->name, aggregate);
    }
    if (!number_known(sides[0].value) && !number_known(sides[1].value)) {
        return;
    }
    double change = sides[1].value - sides[0].value;
    double noise = find_noise(diff, column, sides);
    bool exceeds = __builtin_fabs(change) > noise;
    const char *verdict = !number_known(change)  ? "in only one"
                          : change == 0          ? "same"
                          : !number_known(noise) ? "too few values to tell"
                          : !exceeds             ? "within noise"
                          : change > 0           ? "HIGHER"
                                                 : "LOWER";
    char name[96];
    char percent[32] = "";
    text_format(name, sizeof name, "%s%s%s", printable(column->name).text, aggregate ? "." : "",
                aggregate ? choices_name(&aggregate_choices, aggregate) : "");
    if (number_known(change) && change != 0 && sides[0].value != 0) {
        text_format(percent, sizeof percent, "%+.1f%%",
                    100 * change / __builtin_fabs(sides[0].value));
    }
    fprintf(diff->out, "%-29s %12s %12s %9s %11s  %s\n", name,
            summary_format(column, sides[0].value).text,
            summary_format(column, sides[1].value).text, percent,
            change != 0 && number_known(noise) ? summary_format(column, noise).text : "", verdict);
    diff->changes += exceeds;
}

static void compare_column(struct diff *diff, const struct column *column) {
    compare(diff, column, AGGREGATE_MEAN);
    if (strcmp(column->name, "frame_ms") == 0 || strcmp(column->name, "busy_ms") == 0) {
        compare(diff, column, AGGREGATE_P50);
        compare(diff, column, AGGREGATE_P99);
    }
}

static void put_heading(const struct diff *diff) {
    static const char *const keys[] = {"app", "gpu", "driver", "cpu", "size", "mode"};
    const struct recording *const *recordings = diff->recordings;
    for (size_t i = 0; i < 2; i++) {
        fprintf(diff->out, "%c: %s, %zu frames\n", "AB"[i], recordings[i] -> path,
                recordings[i] -> frames.count);
    }
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const char *first = recording_system(recordings[0], keys[i]);
        const char *second = recording_system(recordings[1], keys[i]);
        if (*first && *second && strcmp(first, second) != 0) {
            fprintf(diff->out, "The %s differs: '%s' and '%s'\n", keys[i], printable(first).text,
                    printable(second).text);
        }
    }
    fprintf(diff->out, "\n%-29s %12s %12s %9s %11s\n", "mean of a frame", "A", "B", "change",
            "noise");
}

bool diff_recordings(FILE *out, const struct recording *before, const struct recording *after) {
    struct diff diff = {out, {before, after}};
    diff.busy_ms = measure(&diff, before, "busy_ms", AGGREGATE_P50).value;
    put_heading(&diff);
    ARRAY_FOR_EACH (column, &before->columns) {
        compare_column(&diff, column);
    }
    ARRAY_FOR_EACH (column, &after->columns) {
        if (!recording_column(before, column->name)) {
            compare_column(&diff, column);
        }
    }
    fprintf(out, "\n%zu %s the noise.\n", diff.changes,
            diff.changes == 1 ? "change exceeds" : "changes exceed");
    return !diff.is_out_of_memory;
}
