#include "base/number.h"
#include "cli/recording/diff.h"
#include "cli/recording/printing.h"
#include "cli/recording/trust.h"

static const struct {
    const char *name;
    const char *label;
} kinds[CHANGE_KIND_COUNT] = {
    [CHANGE_SAME] = {"same", "same"},
    [CHANGE_WITHIN_NOISE] = {"within_noise", "within noise"},
    [CHANGE_TOO_FEW_VALUES] = {"too_few_values", "too few values to tell"},
    [CHANGE_IN_ONLY_ONE] = {"in_only_one", "in only one"},
    [CHANGE_LOWER] = {"lower", "LOWER"},
    [CHANGE_HIGHER] = {"higher", "HIGHER"},
};

static const struct {
    const char *name;
    const char *label;
} outcomes[] = {
    [GATE_PASSED] = {"passed", "passed"},
    [GATE_UNCLEAR] = {"unclear", "unclear"},
    [GATE_FAILED] = {"failed", "FAILED"},
};

static bool is_shown(const struct change *change, bool shows_all) {
    return change->kind >= (shows_all ? CHANGE_SAME : CHANGE_IN_ONLY_ONE);
}

static struct error name_of(const struct change *change) {
    struct error name = printable(change->column->name);
    if (change->aggregate != AGGREGATE_MEAN) {
        text_format_more(name.text, sizeof name.text, ".%s",
                         choices_name(&aggregate_choices, change->aggregate));
    }
    return name;
}

static struct figure_text percent_of(const struct change *change) {
    struct figure_text figure = {""};
    double percent = change_percent(change);
    if (__builtin_isfinite(percent)) {
        text_format(figure.text, sizeof figure.text, "%+.1f%%", percent);
    }
    return figure;
}

static void put_heading(FILE *out, const struct diff *diff) {
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < diff->sides[side].count; i++) {
            const struct recording *run = &diff->sides[side].items[i];
            fprintf(out, "%c: %s, %zu frames\n", "AB"[side], printable(run->path).text,
                    run->frames.count);
        }
    }
    for (size_t i = 0; i < diff->warnings.count; i++) {
        fprintf(out, "%s\n", printable(diff->warnings.items[i].text).text);
    }
}

static void put_row(FILE *out, const struct change *change) {
    const struct column *column = change->column;
    bool is_same = change->kind == CHANGE_SAME;
    fprintf(
        out, "%-29s %12s %12s %9s %11s  %s\n", name_of(change).text,
        summary_format(column, change->values[SIDE_A]).text,
        summary_format(column, change->values[SIDE_B]).text, is_same ? "" : percent_of(change).text,
        !is_same && number_known(change->noise) ? summary_format(column, change->noise).text : "",
        kinds[change->kind].label);
}

static void put_table(FILE *out, const struct diff *diff, bool shows_all) {
    size_t counts[CHANGE_KIND_COUNT] = {0};
    size_t rows = 0;
    ARRAY_FOR_EACH (change, &diff->changes) {
        counts[change->kind]++;
        if (!is_shown(change, shows_all)) {
            continue;
        }
        if (rows++ == 0) {
            fprintf(out, "\n%-29s %12s %12s %9s %11s\n", "mean of a frame", "A", "B", "change",
                    "noise");
        }
        put_row(out, change);
    }
    size_t changes = counts[CHANGE_LOWER] + counts[CHANGE_HIGHER];
    size_t unsure = counts[CHANGE_TOO_FEW_VALUES];
    fprintf(out, "\n%zu %s the noise.\n", changes,
            changes == 1 ? "change exceeds" : "changes exceed");
    if (unsure > 0 && !shows_all) {
        fprintf(out, "%zu %s too few values to tell. --all lists every figure.\n", unsure,
                unsure == 1 ? "figure has" : "figures have");
    }
}

static void put_gate(FILE *out, const struct gate *gate, double limit_percent) {
    const struct change *change = &gate->change;
    double noise_percent = 100 * change->noise / change->values[SIDE_A];
    fprintf(out, "%-7s  %s  %s to %s, %s; the limit is %g%%", outcomes[gate->outcome].label,
            name_of(change).text, summary_format(change->column, change->values[SIDE_A]).text,
            summary_format(change->column, change->values[SIDE_B]).text, percent_of(change).text,
            limit_percent);
    if (change->kind == CHANGE_TOO_FEW_VALUES) {
        fputs(", and too few frames differ to tell", out);
    } else if (__builtin_isfinite(noise_percent)) {
        fprintf(out, " and the noise %.1f%%", noise_percent);
    }
    fputc('\n', out);
}

void diff_print_text(FILE *out, const struct diff *diff, bool shows_all) {
    put_heading(out, diff);
    put_table(out, diff, shows_all);
    if (!number_known(diff->limit_percent)) {
        return;
    }
    bool is_unclear = false;
    fputc('\n', out);
    for (size_t i = 0; i < DIFF_GATE_COUNT; i++) {
        put_gate(out, &diff->gates[i], diff->limit_percent);
        is_unclear |= diff->gates[i].outcome == GATE_UNCLEAR;
    }
    if (is_unclear && !diff->has_failed) {
        fputs("What is unclear does not fail. More runs a side, or longer ones, would settle it.\n",
              out);
    }
}

static void write_runs(struct json *json, const char *key, const struct runs *runs) {
    json_begin_array(json, key);
    for (const struct recording *run = runs->items; run < runs->items + runs->count; run++) {
        json_begin_row(json, NULL);
        trust_write(run, json);
        json_number(json, "other_cpu_percent", machine_other_load(run));
        json_end_object(json);
    }
    json_end_array(json);
}

/* It leaves the object open. */
static void begin_change(struct json *json, const struct change *change) {
    json_begin_row(json, NULL);
    json_string(json, "counter", change->column->name);
    json_string(json, "statistic", choices_name(&aggregate_choices, change->aggregate));
    json_number(json, "a", change->values[SIDE_A]);
    json_number(json, "b", change->values[SIDE_B]);
    json_number(json, "percent", change_percent(change));
    json_number(json, "noise", change->noise);
    json_string(json, "verdict", kinds[change->kind].name);
}

static void write_gates(struct json *json, const struct diff *diff) {
    bool has_limit = number_known(diff->limit_percent);
    json_verbatim(json, "passed", !has_limit ? "null" : diff->has_failed ? "false" : "true");
    json_number(json, "fail_over", diff->limit_percent);
    json_begin_array(json, "gates");
    for (size_t i = 0; has_limit && i < DIFF_GATE_COUNT; i++) {
        begin_change(json, &diff->gates[i].change);
        json_string(json, "outcome", outcomes[diff->gates[i].outcome].name);
        json_end_object(json);
    }
    json_end_array(json);
}

bool diff_print_json(FILE *out, const struct diff *diff, bool shows_all) {
    struct json json = printing_begin_json();
    write_gates(&json, diff);
    write_runs(&json, "a", &diff->sides[SIDE_A]);
    write_runs(&json, "b", &diff->sides[SIDE_B]);
    json_begin_array(&json, "warnings");
    for (size_t i = 0; i < diff->warnings.count; i++) {
        json_string(&json, NULL, diff->warnings.items[i].text);
    }
    json_end_array(&json);
    json_begin_array(&json, "changes");
    ARRAY_FOR_EACH (change, &diff->changes) {
        if (is_shown(change, shows_all)) {
            begin_change(&json, change);
            json_end_object(&json);
        }
    }
    json_end_array(&json);
    return printing_end_json(out, &json);
}
