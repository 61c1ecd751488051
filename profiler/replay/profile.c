#include "profiler/replay/profile.h"

#include "base/id_map.h"
#include "base/number.h"
#include "frame_debugger/wrappers.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static const char *const criterion_names[CRITERION_COUNT] = {"program", "textures", "raster",
                                                             "target", "function"};
const struct choices criterion_choices = CHOICES("criterion", criterion_names);

struct profile *profile_create(uint64_t frame, size_t draw_count) {
    struct profile *profile = calloc(1, sizeof *profile);
    if (!profile) {
        return NULL;
    }
    profile->frame = frame;
    profile->frame_ms = UNKNOWN;
    profile->timed_apart_ms = UNKNOWN;
    profile->totals = totals_unknown();
    profile->draw_count = draw_count;
    profile->draws = calloc(draw_count + 1, sizeof *profile->draws);
    if (!profile->draws) {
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

/* They are added last, so the next ones still get numbers of their own. */
static void drop_functions(struct profile *profile) {
    size_t kept = 0;
    ARRAY_FOR_EACH (label, &profile->labels) {
        if ((*label)->kind == LABEL_FUNCTION) {
            free(*label);
        } else {
            profile->labels.items[kept++] = *label;
        }
    }
    profile->labels.count = kept;
    profile->buckets.count = 0;
    if (profile->criteria >> LABEL_FUNCTION & 1) {
        profile->what_if.bucket = 0;
    }
}

static struct profile_label *find_function(struct profile *profile, struct id_map *labels,
                                           const struct origin *origin) {
    uint64_t functions[] = {wrappers_hash_function(&origin->site),
                            origin->has_caller ? wrappers_hash_function(&origin->caller) : 0};
    uint64_t key = id_hash(0, functions, sizeof functions);
    struct profile_label *label = id_map_get(labels, key);
    if (label || !(label = profile_add_label(profile, LABEL_FUNCTION))) {
        return label;
    }
    label->origin = *origin;
    text_format(label->name, sizeof label->name, "%s", origin_name(origin).text);
    return id_map_put(labels, key, label) ? label : NULL;
}

bool profile_label_functions(struct profile *profile, const struct frame_summary *summary) {
    struct id_map labels = {0};
    size_t others = 0;
    bool has_memory = true;
    drop_functions(profile);
    profile->names_hash = summary->origins.names_hash;
    ARRAY_FOR_EACH (event, &summary->events) {
        size_t number = event->draw_number ? event->draw_number : profile->draw_count + ++others;
        struct profile_event *entry = profile_entry(profile, number);
        entry->labels[LABEL_FUNCTION] =
            event->origin ? find_function(profile, &labels, event->origin) : NULL;
        has_memory &= !event->origin || entry->labels[LABEL_FUNCTION];
    }
    id_map_finish(&labels, NULL);
    return has_memory;
}

size_t profile_entry_count(const struct profile *profile) {
    return profile->draw_count + profile->others.count;
}

struct profile_event *profile_entry(const struct profile *profile, size_t number) {
    assert(number >= 1 && number <= profile_entry_count(profile));
    return number <= profile->draw_count ? &profile->draws[number - 1]
                                         : &profile->others.items[number - profile->draw_count - 1];
}

size_t profile_nearest_draw(const struct profile *profile, size_t number) {
    return number <= profile->draw_count
               ? number
               : MIN_OF(profile_entry(profile, number)->draws_before + 1, profile->draw_count);
}

const char *profile_kind_name(const struct profile_event *event) {
    static const char *const names[] = {"draw", "clear", "blit", "dispatch"};
    return event->is_resolve ? "resolve" : names[event->kind];
}

enum total profile_bound_of(const struct profile_event *event) {
    if (event->kind != FRAME_EVENT_DRAW) {
        return event->kind == FRAME_EVENT_DISPATCH ? TOTAL_COMPUTE : TOTAL_TRANSFER;
    }
    return event->bound == UNIT_NONE ? TOTAL_COUNT : (enum total)event->bound;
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
static int compare_entries(const void *left, const void *right, void *data) {
    const struct profile *profile = data;
    size_t first_number = *(const size_t *)left;
    size_t second_number = *(const size_t *)right;
    const struct profile_event *first = profile_entry(profile, first_number);
    const struct profile_event *second = profile_entry(profile, second_number);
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

/*
 * A target counts with no more area than its draws can have covered, so that a sparse atlas or
 * overlay does not thin the figure out. The frame's picture, which its last draw goes to, counts
 * whole.
 */
static double find_overdraw(const struct profile *profile) {
    const struct profile_label *picture =
        profile->draw_count ? profile->draws[profile->draw_count - 1].labels[LABEL_TARGET] : NULL;
    double covered = 0;
    ARRAY_FOR_EACH (label, &profile->labels) {
        covered += (*label)->cost.draw_count ? MIN_OF((*label)->area, (*label)->cost.pixels) : 0;
    }
    if (!picture || !(picture->area > 0) || (!picture->is_cleared && covered < picture->area)) {
        return UNKNOWN;
    }
    return profile->sum.pixels / MAX_OF(covered, picture->area);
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
    profile->overdraw = find_overdraw(profile);
    if (profile->labels.count > 0) {
        qsort(profile->labels.items, profile->labels.count, sizeof(struct profile_label *),
              compare_labels);
    }
}

/* A dispatch has none of the state that the criteria name, so its debug group sets it apart. */
static uint64_t key_of(const struct profile *profile, const struct profile_event *event) {
    unsigned kinds =
        profile->criteria | (event->kind == FRAME_EVENT_DISPATCH ? 1U << LABEL_GROUP : 0);
    size_t numbers[LABEL_KIND_COUNT + 2] = {[LABEL_KIND_COUNT] = event->kind, event->is_resolve};
    for (size_t kind = 0; kind < LABEL_KIND_COUNT; kind++) {
        numbers[kind] =
            (kinds >> kind & 1) && event->labels[kind] ? event->labels[kind]->number : 0;
    }
    return id_hash(0, numbers, sizeof numbers);
}

static bool put_in_bucket(struct profile *profile, struct id_map *first_events,
                          struct profile_event *event) {
    uint64_t key = key_of(profile, event);
    const struct profile_event *first = id_map_get(first_events, key);
    struct profile_bucket *bucket =
        first ? &profile->buckets.items[first->bucket - 1] : ARRAY_PUSH(&profile->buckets);
    if (!bucket || (!first && !id_map_put(first_events, key, event))) {
        return false;
    }
    if (!first) {
        bucket->id = profile->buckets.count;
        memcpy(bucket->labels, event->labels, sizeof bucket->labels);
    }
    for (size_t kind = 0; kind < LABEL_KIND_COUNT; kind++) {
        if (bucket->labels[kind] != event->labels[kind]) {
            bucket->labels[kind] = NULL;
        }
    }
    event->bucket = bucket->id;
    bucket->count++;
    add_cost(&bucket->cost, &event->cost);
    return true;
}

bool profile_rank(struct profile *profile, unsigned criteria) {
    if (criteria != profile->criteria) {
        profile->what_if.bucket = 0;
    }
    profile->criteria = criteria;
    profile->buckets.count = 0;
    compute_totals(profile);
    struct id_map first_events = {0};
    size_t count = profile_entry_count(profile);
    free(profile->ranking);
    profile->ranking = calloc(count + 1, sizeof *profile->ranking);
    bool has_memory = profile->ranking != NULL;
    for (size_t i = 0; has_memory && i < count; i++) {
        has_memory = put_in_bucket(profile, &first_events, profile_entry(profile, i + 1));
        profile->ranking[i] = i + 1;
    }
    id_map_finish(&first_events, NULL);
    if (!has_memory || count == 0) {
        return has_memory;
    }
    qsort_r(profile->ranking, count, sizeof *profile->ranking, compare_entries, profile);
    qsort(profile->buckets.items, profile->buckets.count, sizeof *profile->buckets.items,
          compare_buckets);
    size_t rank = 0;
    ARRAY_FOR_EACH (bucket, &profile->buckets) {
        bucket->first_rank = rank;
        rank += bucket->count;
    }
    return true;
}

size_t profile_rank_of(const struct profile *profile, size_t number) {
    size_t rank = 0;
    while (rank + 1 < profile_entry_count(profile) && profile->ranking[rank] != number) {
        rank++;
    }
    return rank;
}

const struct profile_bucket *profile_bucket_of(const struct profile *profile, size_t number) {
    assert(profile->buckets.count > 0);
    const struct profile_bucket *bucket = profile->buckets.items;
    while (bucket->id != profile_entry(profile, number)->bucket) {
        bucket++;
    }
    return bucket;
}

const struct profile_event *profile_first_of(const struct profile *profile,
                                             const struct profile_bucket *bucket) {
    return profile_entry(profile, profile->ranking[bucket->first_rank]);
}
