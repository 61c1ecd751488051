#include "base/comparison.h"
#include "base/number.h"
#include "cli/recording/compare.h"
#include "cli/recording/summary.h"

#include <stdlib.h>
#include <string.h>

struct budget {
    struct comparison comparison;
    const struct column *column;
    double value;
    size_t frames;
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

static bool find_column(const struct recording *recording, const char *name, struct budget *budget,
                        struct error *error) {
    budget->column = recording_column(recording, name);
    if (budget->column) {
        return true;
    }
    struct choices choices = {"counter", recording->columns.items, recording->columns.count,
                              sizeof(struct column)};
    choices_find(&choices, name, &(int){0}, error);
    return false;
}

/* mean fps = frames / total time, which is not the mean of each frame's rate. */
static double aggregate_fps(struct value_list times, enum aggregate aggregate) {
    if (aggregate == AGGREGATE_MEAN) {
        return 1000 / summary_aggregate(times, aggregate);
    }
    for (size_t i = 0; i < times.count; i++) {
        times.values[i] = 1000 / times.values[i];
    }
    return summary_aggregate(times, aggregate);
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
    struct value_list series = summary_gather(budget->column, 0);
    if (!series.values) {
        return FAIL(error, "out of memory");
    }
    budget->value = (is_fps ? aggregate_fps : summary_aggregate)(series, aggregate);
    budget->frames = series.count;
    budget->column = is_fps ? &fps : budget->column;
    free(series.values);
    return budget->frames > 0 || FAIL(error, "no frame of the recording has a value for %s", name);
}

bool check_budgets(FILE *out, const struct recording *recording, char *const *budgets, size_t count,
                   size_t *missed, struct error *error) {
    struct budget *all = calloc(count, sizeof *all);
    bool are_valid = all || FAIL(error, "out of memory");
    int width = 0;
    for (size_t i = 0; are_valid && i < count; i++) {
        are_valid = work_out(recording, budgets[i], &all[i], error) ||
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
                recording->frames.count);
    }
    free(all);
    return are_valid;
}
