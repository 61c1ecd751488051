/* The `profile` file. */
#include "base/json.h"
#include "profiler/profile.h"

#include <stdlib.h>
#include <string.h>

static void write_units(struct json *json, const double *units) {
    json_begin_object(json, "units");
    for (size_t unit = 0; unit < UNIT_COUNT; unit++) {
        json_number(json, unit_names[unit], units[unit]);
    }
    json_end_object(json);
}

static void write_draw(struct json *json, const struct profile_draw *draw, size_t number) {
    json_begin_object(json, NULL);
    json_keep_on_one_line(json);
    json_integer(json, "index", (int64_t)number);
    json_number(json, "ms", draw->ms);
    json_number(json, "noise_ms", draw->noise_ms);
    json_integer(json, "bucket", (int64_t)draw->bucket);
    json_string(json, "bound", unit_names[draw->bound]);
    write_units(json, draw->units);
    if (draw->triangles < 0) {
        json_string(json, "triangles", NULL);
    } else {
        json_integer(json, "triangles", draw->triangles);
    }
    json_string(json, "group", draw->group);
    json_end_object(json);
}

static int compare_numbers(const void *left, const void *right) {
    size_t first = *(const size_t *)left;
    size_t second = *(const size_t *)right;
    return (first > second) - (first < second);
}

static void write_bucket(struct json *json, const struct profile_bucket *bucket, size_t *ranking) {
    json_begin_object(json, NULL);
    json_keep_on_one_line(json);
    json_integer(json, "id", (int64_t)bucket->id);
    json_number(json, "ms", bucket->ms);
    json_string(json, "program", bucket->program);
    json_string(json, "textures", bucket->textures);
    json_string(json, "raster", bucket->raster);
    json_string(json, "target", bucket->target);
    write_units(json, bucket->units);
    size_t *numbers = ranking + bucket->first_rank;
    qsort(numbers, bucket->draw_count, sizeof *numbers, compare_numbers);
    json_begin_array(json, "draws");
    for (size_t i = 0; i < bucket->draw_count; i++) {
        json_integer(json, NULL, (int64_t)numbers[i]);
    }
    json_end_array(json);
    json_end_object(json);
}

static void write_totals(struct json *json, const struct profile *profile) {
    json_integer(json, "version", 1);
    json_integer(json, "frame", (int64_t)profile->frame);
    json_string(json, "timer", choices_name(&timer_choices, profile->timer.kind));
    json_begin_object(json, "calibration");
    json_keep_on_one_line(json);
    json_number(json, "query_ms", profile->timer.query_ms);
    json_number(json, "finish_ms", profile->timer.finish_ms);
    json_number(json, "floor_ms", profile->timer.floor_ms);
    json_end_object(json);
    json_integer(json, "rounds", (int64_t)profile->rounds);
    json_number(json, "frame_ms", profile->frame_ms);
    json_number(json, "draws_ms", profile->draws_ms);
    json_number(json, "others_ms", profile->others_ms);
    json_bool(json, "units_are_estimated", true);
}

bool profile_save(const struct profile *profile, const char *path, struct error *error) {
    size_t ranking_bytes = (profile->draw_count + 1) * sizeof *profile->ranking;
    size_t *ranking = malloc(ranking_bytes);
    if (!ranking) {
        return FAIL(error, "out of memory");
    }
    memcpy(ranking, profile->ranking, ranking_bytes);
    struct json json = {0};
    json_begin_object(&json, NULL);
    write_totals(&json, profile);
    json_begin_array(&json, "draws");
    for (size_t i = 0; i < profile->draw_count; i++) {
        write_draw(&json, &profile->draws[i], i + 1);
    }
    json_end_array(&json);
    json_begin_array(&json, "buckets");
    ARRAY_FOR_EACH (bucket, &profile->buckets) {
        write_bucket(&json, bucket, ranking);
    }
    json_end_array(&json);
    json_end_object(&json);
    free(ranking);
    return json_save(&json, path, error);
}
