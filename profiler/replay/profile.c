#include "profiler/replay/profile.h"

#include "base/id_map.h"
#include "base/number.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static const char *const criterion_names[CRITERION_COUNT] = {"program", "textures", "raster",
                                                             "target"};
const struct choices criterion_choices = CHOICES("criterion", criterion_names);

struct profile *profile_create(uint64_t frame, size_t draw_count) {
    struct profile *profile = calloc(1, sizeof *profile);
    if (!profile) {
        return NULL;
    }
    profile->frame = frame;
    profile->frame_ms = UNKNOWN;
    profile->totals = totals_unknown();
    profile->draw_count = draw_count;
    profile->draws = calloc(draw_count + 1, sizeof *profile->draws);
    profile->ranking = calloc(draw_count + 1, sizeof *profile->ranking);
    if (!profile->draws || !profile->ranking) {
        profile_destroy(profile);
        return NULL;
    }
    return profile;
}

void profile_destroy(struct profile *profile) {
    if (!profile) {
        return;
    }
    ARRAY_FOR_EACH (label, &profile->labels) {
        free(*label);
    }
    free(profile->draws);
    free(profile->ranking);
    ARRAY_FINISH(&profile->others);
    ARRAY_FINISH(&profile->labels);
    ARRAY_FINISH(&profile->buckets);
    free(profile);
}

struct profile_label *profile_add_label(struct profile *profile, enum label_kind kind) {
    struct profile_label *label = calloc(1, sizeof *label);
    struct profile_label **slot = label ? ARRAY_PUSH(&profile->labels) : NULL;
    if (!slot) {
        free(label);
        return NULL;
    }
    label->kind = kind;
    label->number = profile->labels.count;
    *slot = label;
    return label;
}

static int costliest_first(double first_ms, double second_ms, size_t first_id, size_t second_id) {
    if (first_ms != second_ms) {
        return first_ms > second_ms ? -1 : 1;
    }
    return (first_id > second_id) - (first_id < second_id);
}

static int compare_labels(const void *left, const void *right) {
    const struct profile_label *first = *(struct profile_label *const *)left;
    const struct profile_label *second = *(struct profile_label *const *)right;
    return costliest_first(first->cost.ms, second->cost.ms, first->number, second->number);
}

static int compare_buckets(const void *left, const void *right) {
    const struct profile_bucket *first = left;
    const struct profile_bucket *second = right;
    return costliest_first(first->cost.ms, second->cost.ms, first->id, second->id);
}

/* The buckets are still in order of id. */
static int compare_draws(const void *left, const void *right, void *data) {
    const struct profile *profile = data;
    size_t first_number = *(const size_t *)left;
    size_t second_number = *(const size_t *)right;
    const struct profile_event *first = &profile->draws[first_number - 1];
    const struct profile_event *second = &profile->draws[second_number - 1];
    int by_bucket = compare_buckets(&profile->buckets.items[first->bucket - 1],
                                    &profile->buckets.items[second->bucket - 1]);
    return by_bucket
               ? by_bucket
               : costliest_first(first->cost.ms, second->cost.ms, first_number, second_number);
}

static void add_cost(struct profile_cost *sum, const struct profile_cost *cost) {
    sum->ms += cost->ms;
    sum->pixels += cost->pixels;
    sum->draw_count += cost->draw_count;
    for (size_t unit = 0; unit < UNIT_COUNT; unit++) {
        sum->units[unit] += cost->units[unit];
    }
}

static void add_event(struct profile_cost *sum, const struct profile_event *event) {
    add_cost(sum, &event->cost);
    for (size_t kind = 0; kind < LABEL_KIND_COUNT; kind++) {
        if (event->labels[kind]) {
            add_cost(&event->labels[kind]->cost, &event->cost);
        }
    }
}

static void compute_totals(struct profile *profile) {
    struct profile_cost others = {0};
    profile->sum = (struct profile_cost){0};
    ARRAY_FOR_EACH (label, &profile->labels) {
        (*label)->cost = (struct profile_cost){0};
    }
    for (size_t i = 0; i < profile->draw_count; i++) {
        add_event(&profile->sum, &profile->draws[i]);
    }
    ARRAY_FOR_EACH (other, &profile->others) {
        add_event(&others, other);
    }
    profile->others_ms = others.ms;
    for (size_t unit = 0; unit < UNIT_COUNT; unit++) {
        double total_ms = profile->totals.parts[unit].ms;
        if (number_known(total_ms) && number_known(profile->sum.units[unit])) {
            profile->sum.units[unit] = total_ms;
        }
    }
    double area = 0;
    ARRAY_FOR_EACH (label, &profile->labels) {
        area += (*label)->cost.draw_count ? (*label)->area : 0;
    }
    profile->overdraw = area > 0 ? profile->sum.pixels / area : UNKNOWN;
    if (profile->labels.count > 0) {
        qsort(profile->labels.items, profile->labels.count, sizeof(struct profile_label *),
              compare_labels);
    }
}

static bool put_in_bucket(struct profile *profile, struct id_map *first_draws,
                          struct profile_event *draw) {
    size_t numbers[CRITERION_COUNT] = {0};
    for (size_t kind = 0; kind < CRITERION_COUNT; kind++) {
        numbers[kind] = profile->criteria >> kind & 1 ? draw->labels[kind]->number : 0;
    }
    uint64_t key = id_hash(0, numbers, sizeof numbers);
    const struct profile_event *first = id_map_get(first_draws, key);
    struct profile_bucket *bucket =
        first ? &profile->buckets.items[first->bucket - 1] : ARRAY_PUSH(&profile->buckets);
    if (!bucket || (!first && !id_map_put(first_draws, key, draw))) {
        return false;
    }
    if (!first) {
        bucket->id = profile->buckets.count;
        memcpy(bucket->labels, draw->labels, sizeof bucket->labels);
    }
    for (size_t kind = 0; kind < LABEL_KIND_COUNT; kind++) {
        if (bucket->labels[kind] != draw->labels[kind]) {
            bucket->labels[kind] = NULL;
        }
    }
    draw->bucket = bucket->id;
    add_cost(&bucket->cost, &draw->cost);
    return true;
}

bool profile_rank(struct profile *profile, unsigned criteria) {
    if (criteria != profile->criteria) {
        profile->what_if.bucket = 0;
    }
    profile->criteria = criteria;
    profile->buckets.count = 0;
    compute_totals(profile);
    struct id_map first_draws = {0};
    bool has_memory = true;
    for (size_t i = 0; has_memory && i < profile->draw_count; i++) {
        has_memory = put_in_bucket(profile, &first_draws, &profile->draws[i]);
        profile->ranking[i] = i + 1;
    }
    id_map_finish(&first_draws, NULL);
    if (!has_memory || profile->draw_count == 0) {
        return has_memory;
    }
    qsort_r(profile->ranking, profile->draw_count, sizeof *profile->ranking, compare_draws,
            profile);
    qsort(profile->buckets.items, profile->buckets.count, sizeof *profile->buckets.items,
          compare_buckets);
    size_t rank = 0;
    ARRAY_FOR_EACH (bucket, &profile->buckets) {
        bucket->first_rank = rank;
        rank += bucket->cost.draw_count;
    }
    return true;
}

size_t profile_rank_of(const struct profile *profile, size_t draw_number) {
    size_t rank = 0;
    while (rank + 1 < profile->draw_count && profile->ranking[rank] != draw_number) {
        rank++;
    }
    return rank;
}

const struct profile_bucket *profile_bucket_of(const struct profile *profile, size_t draw_number) {
    assert(draw_number >= 1 && draw_number <= profile->draw_count && profile->buckets.count > 0);
    const struct profile_bucket *bucket = profile->buckets.items;
    while (bucket->id != profile->draws[draw_number - 1].bucket) {
        bucket++;
    }
    return bucket;
}
