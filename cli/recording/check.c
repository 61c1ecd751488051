#include "cli/recording/check.h"

#include "base/comparison.h"
#include "base/log.h"
#include "base/number.h"
#include "cli/recording/printing.h"
#include "cli/recording/summary.h"
#include "profiler/counters.h"

#include <stdlib.h>
#include <string.h>

/* The frames that lack a value which vhud measures in every frame. */
struct gaps {
    size_t count;
    unsigned long long first;
    bool are_times; /* a frozen frame has none, and that is no fault */
};

struct budget {
    struct comparison comparison;
    const char *text;
    const struct column *column;
    const char *statistic;
    double value;
    bool is_lower_bound;
    size_t frames; /* that have the counter */
    struct gaps gaps;
};

static bool is_in_every_frame(const struct column *column) {
    enum counter_id id = column->is_app_counter ? COUNTER_NONE : counter_find(column->name);
    if (id >= BUILTIN_COUNTER_COUNT) {
        return strcmp(column->name, "stutters") == 0;
    }
    bool is_sampled = id >= COUNTER_VERTEX_MS && id <= COUNTER_SAMPLING_MS;
    return !builtin_counters[id].is_sparse && !is_sampled;
}

static struct gaps find_gaps(const struct recording *recording, const struct column *column) {
    struct gaps gaps = {.are_times =
                            column->unit == COLUMN_MS || !strcmp(column->name, "stutters")};
    size_t end = is_in_every_frame(column) ? recording->frames.count : 0;
    for (size_t i = recording_first_counted(recording); i < end; i++) {
        if (!number_known(column_value(column, i)) && gaps.count++ == 0) {
            gaps.first = recording->frames.items[i].number;
        }
    }
    return gaps;
}

/* The frames that are not known could have missed it. */
static bool check_gaps(const struct budget *budget, unsigned allowed, struct error *error) {
    const struct gaps *gaps = &budget->gaps;
    if (gaps->count == 0 || !comparison_holds(&budget->comparison, budget->value)) {
        return true;
    }
    struct error lack;
    error_format(&lack, "%.100s is unknown in %zu of %zu frames, first in frame %llu",
                 budget->column->name, gaps->count, gaps->count + budget->frames, gaps->first);
    if (!gaps->are_times && !(allowed & ALLOW_PARTIAL)) {
        return FAIL(error, "%.200s. To check the others, give --allow-partial", lack.text);
    }
    log_message("check: the budget '%.100s': %s", printable(budget->text).text,
                printable(lack.text).text);
    return true;
}

static bool find_column(const struct recording *recording, const char *name, struct budget *budget,
                        struct error *error) {
    budget->column = summary_column(recording, name);
    if (budget->column) {
        return true;
    }
    struct choices choices = {"counter", recording->columns.items, recording->columns.count,
                              sizeof(struct column)};
    choices_find(&choices, name, &(int){0}, error);
    return false;
}

/*
 * Replaces the frames' times with their rates. mean fps = frames / total time, which is not the
 * mean of each frame's rate.
 */
static double aggregate_fps(const struct recording *recording, struct value_list series,
                            enum aggregate aggregate) {
    struct pace pace = summary_pace(recording);
    if (aggregate == AGGREGATE_MEAN || !number_known(pace.ms)) {
        return 1000 / pace.ms;
    }
    size_t count = 0;
    for (size_t frame = recording_first_counted(recording); count < series.count; frame++) {
        if (number_known(column_value(pace.frame_ms, frame))) {
            series.values[count++] = 1000 / summary_paced_ms(&pace, frame);
        }
    }
    return summary_aggregate(series, aggregate);
}

/* The last three could be meant for an app's own counter of that name. */
static bool counts_frames(const struct recording *recording, const char *name) {
    static const char *const spellings[] = {"frames",     "frames.count", "frame_count",
                                            "num_frames", "frames.total", "frames.sum",
                                            "frames.min", "frames.max"};
    size_t count = COUNT_OF(spellings) - (recording_column(recording, "frames") ? 3 : 0);
    for (size_t i = 0; i < count; i++) {
        if (text_equals_in_any_case(name, spellings[i])) {
            return true;
        }
    }
    return false;
}

/* Frame 1 counts here, so that a run with "--frames 600" has 600. */
static void count_frames(const struct recording *recording, struct budget *budget) {
    static const struct column frames = {"frames"};
    budget->column = &frames;
    budget->statistic = "count";
    budget->frames = recording->frames.count;
    budget->value = (double)budget->frames;
}

/*
 * A frame whose number of GL errors is unknown may still be known to have had some. Every such
 * frame then takes its lower bound, so that any statistic is one. False without memory.
 */
static bool add_errors_seen(const struct recording *recording, enum aggregate aggregate,
                            struct budget *budget) {
    if (strcmp(budget->column->name, builtin_counters[COUNTER_ERRORS].name) != 0) {
        return true;
    }
    const struct column *seen =
        recording_column(recording, builtin_counters[COUNTER_ERRORS_SEEN].name);
    struct value_list series = {calloc(recording->frames.count + 1, sizeof(double))};
    if (!series.values) {
        return false;
    }
    for (size_t i = recording_first_counted(recording); i < recording->frames.count; i++) {
        double value = column_value(budget->column, i);
        if (!number_known(value)) {
            value = number_or_zero(column_value(seen, i));
            budget->is_lower_bound |= value > 0;
        }
        series.values[series.count++] = value;
    }
    budget->value = budget->is_lower_bound ? summary_aggregate(series, aggregate) : budget->value;
    free(series.values);
    return true;
}

static bool aggregate_counter(const struct recording *recording, struct budget *budget,
                              struct error *error) {
    static const struct column fps = {"fps"};
    char name[sizeof budget->comparison.name];
    char *dot = strrchr(text_format(name, sizeof name, "%s", budget->comparison.name), '.');
    int aggregate;
    if (!dot) {
        return FAIL(error, "it needs a statistic, as in '%s.p99' or '%s.max'", name, name);
    }
    *dot = '\0';
    if (text_equals_in_any_case(name, "frames") && !recording_column(recording, name)) {
        return FAIL(error, "the number of frames takes no statistic, as in 'frames >= 600'");
    }
    bool is_fps = text_equals_in_any_case(name, fps.name);
    if (!choices_find(&aggregate_choices, dot + 1, &aggregate, error) ||
        !find_column(recording, is_fps ? "frame_ms" : name, budget, error)) {
        return false;
    }
    struct value_list series = summary_gather(recording, budget->column);
    if (!series.values) {
        return FAIL(error, "out of memory");
    }
    budget->value =
        is_fps ? aggregate_fps(recording, series, aggregate) : summary_aggregate(series, aggregate);
    budget->statistic = choices_name(&aggregate_choices, aggregate);
    budget->frames = series.count;
    budget->gaps = find_gaps(recording, budget->column);
    budget->column = is_fps ? &fps : budget->column;
    free(series.values);
    if (!add_errors_seen(recording, aggregate, budget)) {
        return FAIL(error, "out of memory");
    }
    if (budget->frames == 0 && !budget->is_lower_bound) {
        return FAIL(error, "no frame of the recording has a value for %s", name);
    }
    return !is_fps || number_known(budget->value) ||
           FAIL(error,
                "the app was idle before each frame, so it has no frame rate; check busy_ms");
}

static bool work_out(const struct check *check, struct budget *budget, struct error *error) {
    if (!comparison_parse(&budget->comparison, budget->text, strlen(budget->text), error)) {
        return false;
    }
    if (counts_frames(check->recording, budget->comparison.name)) {
        count_frames(check->recording, budget);
        return true;
    }
    return aggregate_counter(check->recording, budget, error) &&
           check_gaps(budget, check->allowed, error);
}

static bool is_met(const struct budget *budget) {
    return comparison_holds(&budget->comparison, budget->value);
}

static void print_text(FILE *out, const struct check *check, const struct budget *all) {
    const struct recording *recording = check->recording;
    int width = 0;
    for (size_t i = 0; i < check->count; i++) {
        width = MAX_OF(width, (int)strlen(all[i].text));
    }
    for (const struct budget *budget = all; budget < all + check->count; budget++) {
        fprintf(out, "%-6s  %-*s  is %s%.10g%s", is_met(budget) ? "met" : "MISSED", width,
                budget->text, budget->is_lower_bound ? "at least " : "", budget->value,
                budget->column->flags & COLUMN_IS_ESTIMATED ? " (estimated)" : "");
        if (!counts_frames(recording, budget->comparison.name) && !budget->is_lower_bound) {
            fprintf(out, ", over %zu of %zu frames", budget->frames,
                    recording->frames.count - recording_first_counted(recording));
        }
        fputc('\n', out);
    }
}

static bool print_json(FILE *out, const struct check *check, const struct budget *all,
                       size_t missed) {
    struct json json = printing_begin_json();
    json_bool(&json, "passed", missed == 0);
    trust_write(check->recording, &json);
    json_begin_array(&json, "budgets");
    for (const struct budget *budget = all; budget < all + check->count; budget++) {
        json_begin_row(&json, NULL);
        json_string(&json, "budget", budget->text);
        json_bool(&json, "met", is_met(budget));
        json_number(&json, "value", budget->value);
        json_string(&json, "counter", budget->column->name);
        json_string(&json, "statistic", budget->statistic);
        json_string(&json, "comparison", budget->comparison.sign);
        json_number(&json, "limit", budget->comparison.limit);
        json_bool(&json, "estimated", budget->column->flags & COLUMN_IS_ESTIMATED);
        json_bool(&json, "lower_bound", budget->is_lower_bound);
        json_integer(&json, "frames", (int64_t)budget->frames);
        json_end_object(&json);
    }
    json_end_array(&json);
    return printing_end_json(out, &json);
}

bool check_run(FILE *out, const struct check *check, size_t *missed, struct error *error) {
    struct budget *all = calloc(check->count, sizeof *all);
    bool are_valid = all || FAIL(error, "out of memory");
    *missed = 0;
    for (size_t i = 0; are_valid && i < check->count; i++) {
        all[i].text = check->budgets[i];
        are_valid = work_out(check, &all[i], error) ||
                    FAIL(error, "the budget '%.100s': %s", all[i].text, error->text);
        *missed += !is_met(&all[i]);
    }
    if (are_valid && check->is_json) {
        are_valid = print_json(out, check, all, *missed) || FAIL(error, "out of memory");
    } else if (are_valid) {
        print_text(out, check, all);
    }
    free(all);
    return are_valid;
}
