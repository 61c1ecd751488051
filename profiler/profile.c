#include "profiler/profile.h"

#include "base/number.h"

#include <stdlib.h>
#include <string.h>

const char *const unit_names[UNIT_COUNT + 1] = {"vertex", "fragment", "texture", "raster", "none"};

static const char *const timer_names[] = {"auto", "query", "finish"};
const struct choices timer_choices = CHOICES("timer", timer_names);

struct profile *profile_create(uint64_t frame, size_t draw_count) {
    struct profile *profile = calloc(1, sizeof *profile);
    if (!profile) {
        return NULL;
    }
    profile->frame = frame;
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
    if (profile) {
        free(profile->draws);
        free(profile->ranking);
        ARRAY_FINISH(&profile->buckets);
        free(profile);
    }
}

static double clamp_estimate(double ms, double most_ms) {
    return number_known(ms) ? CLAMP(ms, 0, most_ms) : UNKNOWN;
}

void profile_estimate_units(struct profile_draw *draw, struct rung_times times, double floor_ms) {
    /* A flat shader may let the linker drop vertex work, so it is compared with itself. */
    double raster = clamp_estimate(times.flat - times.flat_scissored, times.full);
    double pixel_work = times.tiny_textures - times.scissored;
    draw->units[UNIT_VERTEX] = clamp_estimate(times.scissored - floor_ms, times.full);
    draw->units[UNIT_FRAGMENT] = clamp_estimate(pixel_work - raster, times.full);
    draw->units[UNIT_TEXTURE] = clamp_estimate(times.full - times.tiny_textures, times.full);
    draw->units[UNIT_RASTER] = raster;

    /* A unit is named only if it stands clear of the noise, of the timer and of what is unknown. */
    double to_beat = MAX_OF(3 * draw->noise_ms, 3 * floor_ms);
    if (!number_known(raster)) {
        to_beat = MAX_OF(to_beat, pixel_work);
    }
    draw->bound = UNIT_NONE;
    for (enum unit unit = 0; unit < UNIT_COUNT; unit++) {
        if (draw->units[unit] > to_beat) {
            to_beat = draw->units[unit];
            draw->bound = unit;
        }
    }
}

static int costliest_first(double first_ms, double second_ms, size_t first_id, size_t second_id) {
    if (first_ms != second_ms) {
        return first_ms > second_ms ? -1 : 1;
    }
    return (first_id > second_id) - (first_id < second_id);
}

static int compare_buckets(const void *left, const void *right) {
    const struct profile_bucket *first = left;
    const struct profile_bucket *second = right;
    return costliest_first(first->ms, second->ms, first->id, second->id);
}

/* The buckets are still in order of id. */
static int compare_draws(const void *left, const void *right, void *data) {
    const struct profile *profile = data;
    size_t first_number = *(const size_t *)left;
    size_t second_number = *(const size_t *)right;
    const struct profile_draw *first = &profile->draws[first_number - 1];
    const struct profile_draw *second = &profile->draws[second_number - 1];
    int by_bucket = compare_buckets(&profile->buckets.items[first->bucket - 1],
                                    &profile->buckets.items[second->bucket - 1]);
    return by_bucket ? by_bucket
                     : costliest_first(first->ms, second->ms, first_number, second_number);
}

static void add_to_bucket(struct profile_bucket *bucket, const struct profile_draw *draw) {
    if (bucket->draw_count++ == 0) {
        memcpy(bucket->group, draw->group, sizeof bucket->group);
    } else if (strcmp(bucket->group, draw->group) != 0) {
        bucket->group[0] = '\0';
    }
    bucket->ms += draw->ms;
    for (size_t unit = 0; unit < UNIT_COUNT; unit++) {
        bucket->units[unit] += draw->units[unit];
    }
}

void profile_rank(struct profile *profile) {
    if (profile->draw_count == 0) {
        return;
    }
    for (size_t i = 0; i < profile->draw_count; i++) {
        add_to_bucket(&profile->buckets.items[profile->draws[i].bucket - 1], &profile->draws[i]);
        profile->draws_ms += profile->draws[i].ms;
        profile->ranking[i] = i + 1;
    }
    qsort_r(profile->ranking, profile->draw_count, sizeof *profile->ranking, compare_draws,
            profile);
    qsort(profile->buckets.items, profile->buckets.count, sizeof *profile->buckets.items,
          compare_buckets);
    size_t rank = 0;
    ARRAY_FOR_EACH (bucket, &profile->buckets) {
        bucket->first_rank = rank;
        rank += bucket->draw_count;
    }
}

size_t profile_rank_of(const struct profile *profile, size_t draw_number) {
    size_t rank = 0;
    while (rank + 1 < profile->draw_count && profile->ranking[rank] != draw_number) {
        rank++;
    }
    return rank;
}
