/* The `profile` file. */
#include "base/json.h"
#include "base/number.h"
#include "profiler/replay/profile.h"

#include <stdlib.h>
#include <string.h>

static void begin_entry(struct json *json, const char *key) {
    json_begin_row(json, key);
}

static void write_work(struct json *json, const struct profile_cost *cost) {
    json_number(json, "pixels", cost->pixels);
    begin_entry(json, "units");
    for (size_t unit = 0; unit < UNIT_COUNT; unit++) {
        json_number(json, unit_names[unit], cost->units[unit]);
    }
    json_end_object(json);
}

static const char *name_of(const struct profile_label *label) {
    return label ? label->name : NULL;
}

static void write_function(struct json *json, const char *key, const struct profile_label *label) {
    origin_write(label ? &label->origin : NULL, json, key);
}

static void write_event(struct json *json, const struct profile_event *event) {
    json_number(json, "ms", event->cost.ms);
    json_number(json, "noise_ms", event->noise_ms);
    json_string(json, "call", event->call);
    json_string(json, "target", name_of(event->labels[LABEL_TARGET]));
    json_string(json, "group", event->labels[LABEL_GROUP]->innermost);
    write_function(json, "function", event->labels[LABEL_FUNCTION]);
}

static int compare_costs(const void *left, const void *right, void *profile) {
    size_t first = *(const size_t *)left;
    size_t second = *(const size_t *)right;
    double first_ms = profile_entry(profile, first)->cost.ms;
    double second_ms = profile_entry(profile, second)->cost.ms;
    if (first_ms != second_ms) {
        return first_ms > second_ms ? -1 : 1;
    }
    return (first > second) - (first < second);
}

/* Each entry's place among all of them, from 1 and by entry number. It sorts `numbers`. */
static void find_places(const struct profile *profile, size_t *numbers, size_t *places) {
    size_t count = profile_entry_count(profile);
    qsort_r(numbers, count, sizeof *numbers, compare_costs, (void *)profile);
    for (size_t i = 0; i < count; i++) {
        places[numbers[i]] = i + 1;
    }
}

static void write_events(struct json *json, const struct profile *profile, const size_t *places) {
    json_begin_array(json, "draws");
    for (size_t i = 0; i < profile->draw_count; i++) {
        const struct profile_event *draw = &profile->draws[i];
        begin_entry(json, NULL);
        json_integer(json, "index", (int64_t)i + 1);
        write_event(json, draw);
        json_integer(json, "rank", (int64_t)places[i + 1]);
        json_number(json, "alone_ms", draw->alone_ms);
        json_integer(json, "bucket", (int64_t)draw->bucket);
        json_string(json, "bound", unit_names[draw->bound]);
        json_number(json, "triangles", draw->triangles < 0 ? UNKNOWN : (double)draw->triangles);
        write_work(json, &draw->cost);
        json_bool(json, "may_discard", draw->may_discard);
        variant_refusal_write(json, "no_flat_shader", draw->flat_refusal);
        json_end_object(json);
    }
    json_end_array(json);
    json_begin_array(json, "others");
    for (size_t i = 0; i < profile->others.count; i++) {
        const struct profile_event *other = &profile->others.items[i];
        begin_entry(json, NULL);
        json_integer(json, "after_draw", (int64_t)other->draws_before);
        write_event(json, other);
        json_integer(json, "rank", (int64_t)places[profile->draw_count + i + 1]);
        json_string(json, "kind", profile_kind_name(other));
        json_string(json, "bound", total_names[profile_bound_of(other)]);
        json_end_object(json);
    }
    json_end_array(json);
}

static int compare_numbers(const void *left, const void *right) {
    size_t first = *(const size_t *)left;
    size_t second = *(const size_t *)right;
    return (first > second) - (first < second);
}

static void write_bucket(struct json *json, const struct profile_bucket *bucket, size_t *ranking) {
    begin_entry(json, NULL);
    json_integer(json, "id", (int64_t)bucket->id);
    json_number(json, "ms", bucket->cost.ms);
    for (size_t kind = 0; kind < LABEL_FUNCTION; kind++) {
        json_string(json, choices_name(&criterion_choices, kind), name_of(bucket->labels[kind]));
    }
    write_function(json, "function", bucket->labels[LABEL_FUNCTION]);
    write_work(json, &bucket->cost);
    size_t *numbers = ranking + bucket->first_rank;
    qsort(numbers, bucket->cost.draw_count, sizeof *numbers, compare_numbers);
    json_begin_array(json, "draws");
    for (size_t i = 0; i < bucket->cost.draw_count; i++) {
        json_integer(json, NULL, (int64_t)numbers[i]);
    }
    json_end_array(json);
    json_end_object(json);
}

static void write_totals(struct json *json, const char *key, const struct profile *profile,
                         enum label_kind kind) {
    json_begin_array(json, key);
    ARRAY_FOR_EACH (each, &profile->labels) {
        const struct profile_label *label = *each;
        if (label->kind != kind) {
            continue;
        }
        begin_entry(json, NULL);
        if (kind == LABEL_FUNCTION) {
            write_function(json, "name", label);
        } else {
            json_string(json, "name", label->name);
        }
        json_number(json, "ms", label->cost.ms);
        json_integer(json, "draws", (int64_t)label->cost.draw_count);
        write_work(json, &label->cost);
        if (kind == LABEL_TARGET) {
            json_number(json, "overdraw", label->cost.pixels / label->area);
        }
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_what_if(struct json *json, const struct profile_what_if *what_if) {
    static const char *const keys[WHAT_IF_COUNT] = {"as_is", "skipped", "flat_shader", "2x2",
                                                    "edited"};
    if (!what_if->bucket) {
        json_string(json, "what_if", NULL);
        return;
    }
    json_begin_object(json, "what_if");
    json_integer(json, "bucket", (int64_t)what_if->bucket);
    variant_refusal_write(json, "no_flat_shader", what_if->flat_refusal);
    for (size_t which = 0; which < WHAT_IF_COUNT; which++) {
        begin_entry(json, keys[which]);
        json_number(json, "frame_ms", what_if->ms[which]);
        json_number(json, "noise_ms", what_if->noise_ms[which]);
        json_end_object(json);
    }
    json_end_object(json);
}

static void write_estimate(struct json *json, const char *key, struct estimate estimate) {
    begin_entry(json, key);
    json_number(json, "ms", estimate.ms);
    json_number(json, "margin_ms", estimate.margin_ms);
    json_end_object(json);
}

static void write_parts(struct json *json, const struct totals *totals) {
    json_begin_object(json, "totals");
    write_estimate(json, "whole", totals->whole);
    for (enum total part = 0; part < TOTAL_COUNT; part++) {
        write_estimate(json, total_names[part], totals->parts[part]);
    }
    json_end_object(json);
}

static void write_head(struct json *json, const struct profile *profile) {
    json_integer(json, "version", 1);
    json_integer(json, "frame", (int64_t)profile->frame);
    caveats_write(&profile->caveats, json);
    json_string(json, "api", profile->api);
    json_string(json, "timer", choices_name(&timer_choices, profile->timer.kind));
    json_bool(json, "timer_changed", profile->has_changed_timer);
    begin_entry(json, "calibration");
    json_number(json, "query_ms", profile->timer.query_ms);
    json_number(json, "finish_ms", profile->timer.finish_ms);
    json_number(json, "floor_ms", profile->timer.floor_ms);
    json_end_object(json);
    json_bool(json, "complete", profile->is_complete);
    json_integer(json, "rounds", (int64_t)profile->rounds);
    json_number(json, "first_ranking_ms", profile->first_ranking_ms);
    json_number(json, "took_ms", profile->took_ms);
    json_number(json, "frame_ms", profile->frame_ms);
    json_number(json, "draws_ms", profile->sum.ms);
    json_number(json, "others_ms", profile->others_ms);
    json_number(json, "between_ms", profile->between_ms);
    json_number(json, "timed_apart_ms", profile->timed_apart_ms);
    json_number(json, "overdraw", profile->overdraw);
    write_work(json, &profile->sum);
    json_bool(json, "units_are_estimated", true);
    json_integer(json, "draws_without_flat_shader", (int64_t)profile->totals.refused.count);
    variant_refusal_write(json, "no_flat_shader", profile->totals.refused.reason);
    json_begin_array(json, "criteria");
    json_keep_on_one_line(json);
    for (size_t kind = 0; kind < CRITERION_COUNT; kind++) {
        if (profile->criteria >> kind & 1) {
            json_string(json, NULL, choices_name(&criterion_choices, kind));
        }
    }
    json_end_array(json);
}

void profile_write(const struct profile *profile, struct json *json) {
    size_t count = profile_entry_count(profile);
    size_t *ranking = calloc(2 * count + 1, sizeof *ranking);
    if (!ranking) {
        json->text.failed = true;
        return;
    }
    size_t *places = ranking + count;
    memcpy(ranking, profile->ranking, count * sizeof *ranking);
    find_places(profile, ranking, places);
    memcpy(ranking, profile->ranking, count * sizeof *ranking);
    json_begin_object(json, NULL);
    write_head(json, profile);
    write_parts(json, &profile->totals);
    write_what_if(json, &profile->what_if);
    write_totals(json, "targets", profile, LABEL_TARGET);
    write_totals(json, "groups", profile, LABEL_GROUP);
    write_totals(json, "functions", profile, LABEL_FUNCTION);
    write_events(json, profile, places);
    json_begin_array(json, "buckets");
    ARRAY_FOR_EACH (bucket, &profile->buckets) {
        if (bucket->cost.draw_count > 0) {
            write_bucket(json, bucket, ranking);
        }
    }
    json_end_array(json);
    json_end_object(json);
    free(ranking);
}
