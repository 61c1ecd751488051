#include "base/comparison.h"
#include "base/log.h"
#include "base/number.h"
#include "cli/recording/compare.h"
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
    const struct column *column;
    double value;
    size_t frames;
    struct gaps gaps;
};

struct error printable(const char *text) {
    struct error copy;
    error_format(&copy, "%s", text);
    for (char *at = copy.text; *at; at++) {
        bool is_high_control = (unsigned char)at[0] == 0xc2 && (unsigned char)at[1] < 0xa0;
        if ((unsigned char)*at < ' ' || *at == 0x7f || is_high_control) {
            *at = '?';
        }
    }
    return copy;
}

static bool alters_app(const char *conditions) {
    size_t words = *conditions != '\0';
    for (const char *at = conditions; *at; at++) {
        words += *at == ' ';
    }
    return words > (size_t)text_has_word(conditions, RECORDING_CONDITION_EXACT) +
                       text_has_word(conditions, RECORDING_CONDITION_CALLS);
}

static bool check_unaltered(const struct recording *recording, struct error *error) {
    for (size_t i = recording_first_counted(recording); i < recording->frames.count; i++) {
        const struct recorded_frame *frame = &recording->frames.items[i];
        const char *conditions = recording_name(recording, frame->conditions);
        if (alters_app(conditions)) {
            return FAIL(error,
                        "'%.200s' is altered: frame %llu ran under %.120s. Leave such frames out "
                        "with --from and --to, or give --allow-altered",
                        recording->path, (unsigned long long)frame->number, conditions);
        }
    }
    return true;
}

bool check_is_trusted(const struct recording *recording, unsigned allowed, struct error *error) {
    if (recording->is_stale && !(allowed & ALLOW_STALE)) {
        return FAIL(error, "'%.200s' " RECORDING_IS_STALE ". Record again, or give --allow-stale",
                    recording->path);
    }
    if (recording->damage.text[0] && !(allowed & ALLOW_PARTIAL)) {
        return FAIL(error, "'%.200s' %.250s. To check what it has, give --allow-partial",
                    recording->path, recording->damage.text);
    }
    return (allowed & ALLOW_ALTERED) || check_unaltered(recording, error);
}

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
static bool check_gaps(const char *text, const struct budget *budget, unsigned allowed,
                       struct error *error) {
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
    log_message("check: the budget '%.100s': %s", printable(text).text, printable(lack.text).text);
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

static bool work_out(const struct recording *recording, const char *text, struct budget *budget,
                     struct error *error) {
    static const struct column fps = {"fps"};
    if (!comparison_parse(&budget->comparison, text, strlen(text), error)) {
        return false;
    }
    char name[sizeof budget->comparison.name];
    char *dot = strrchr(text_format(name, sizeof name, "%s", budget->comparison.name), '.');
    int aggregate;
    if (!dot) {
        return FAIL(error, "it needs a statistic, as in '%s.p99' or '%s.max'", name, name);
    }
    *dot = '\0';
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
    budget->frames = series.count;
    budget->gaps = find_gaps(recording, budget->column);
    budget->column = is_fps ? &fps : budget->column;
    free(series.values);
    if (budget->frames == 0) {
        return FAIL(error, "no frame of the recording has a value for %s", name);
    }
    return !is_fps || number_known(budget->value) ||
           FAIL(error,
                "the app was idle before each frame, so it has no frame rate; check busy_ms");
}

bool check_budgets(FILE *out, const struct recording *recording, char *const *budgets, size_t count,
                   unsigned allowed, size_t *missed, struct error *error) {
    struct budget *all = calloc(count, sizeof *all);
    bool are_valid = all || FAIL(error, "out of memory");
    int width = 0;
    for (size_t i = 0; are_valid && i < count; i++) {
        are_valid = (work_out(recording, budgets[i], &all[i], error) &&
                     check_gaps(budgets[i], &all[i], allowed, error)) ||
                    FAIL(error, "the budget '%.100s': %s", budgets[i], error->text);
        width = MAX_OF(width, (int)strlen(budgets[i]));
    }
    *missed = 0;
    for (size_t i = 0; are_valid && i < count; i++) {
        const struct budget *budget = &all[i];
        bool is_met = comparison_holds(&budget->comparison, budget->value);
        *missed += !is_met;
        fprintf(out, "%-6s  %-*s  is %.10g%s, over %zu of %zu frames\n", is_met ? "met" : "MISSED",
                width, budgets[i], budget->value,
                budget->column->flags & COLUMN_IS_ESTIMATED ? " (estimated)" : "", budget->frames,
                recording->frames.count - recording_first_counted(recording));
    }
    free(all);
    return are_valid;
}
