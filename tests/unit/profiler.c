#include "profiler/calibration.h"
#include "profiler/history.h"
#include "profiler/profile.h"
#include "tests/unit/unit.h"

static void add_frames(struct history *history, int count, double ms, unsigned experiments) {
    for (int i = 0; i < count; i++) {
        history_add(history, &(struct tally){0}, experiments);
        history_set_time(history, ms);
    }
}

TEST(the_time_before_an_experiment_outlives_the_history) {
    static struct history history;
    add_frames(&history, 20, 16, 0);
    add_frames(&history, 1, 500, 1);
    assert_false(number_known(history_after_ms(&history, 1)));
    add_frames(&history, 2 * HISTORY_FRAMES, 4, 1);
    add_frames(&history, 20, 2, 3);
    assert_near(history_before_ms(&history), 16);
    assert_near(history_after_ms(&history, 3), 2);
}

TEST(frames_of_unknown_time_are_left_out_of_the_mean) {
    static struct history history;
    add_frames(&history, 1, UNKNOWN, 0);
    assert_false(number_known(history_frame_ms(&history)));
    add_frames(&history, 3, 10, 0);
    assert_near(history_frame_ms(&history), 10);
}

static enum unit bound_of(struct rung_times times, double noise_ms) {
    struct profile_draw draw = {.noise_ms = noise_ms};
    profile_estimate_units(&draw, times, 0.01);
    return draw.bound;
}

TEST(the_unit_whose_removal_saves_most_is_the_bound) {
    assert_int_equal(bound_of((struct rung_times){30, 31, 32, 23, 23}, 0.1), UNIT_VERTEX);
    assert_int_equal(bound_of((struct rung_times){145, 148, 0.3, 0.1, 0.1}, 0.1), UNIT_FRAGMENT);
    assert_int_equal(bound_of((struct rung_times){55, 8, 0.2, 0.1, 0.1}, 0.1), UNIT_TEXTURE);
    assert_int_equal(bound_of((struct rung_times){10, 9, 9, 0.1, 0.1}, 0.1), UNIT_RASTER);
}

TEST(no_unit_is_named_within_the_noise_or_without_evidence) {
    assert_int_equal(bound_of((struct rung_times){10, 9, 9, 0.1, 0.1}, 5), UNIT_NONE);
    assert_int_equal(bound_of((struct rung_times){10, 9, UNKNOWN, UNKNOWN, 1}, 0.1), UNIT_NONE);
}

TEST(queries_that_miss_the_work_are_not_trusted) {
    assert_true(calibration_agrees(7.08, 7.17));
    assert_false(calibration_agrees(7.2, 145));
    assert_false(calibration_agrees(UNKNOWN, 145));
}

TEST(buckets_and_their_draws_rank_costliest_first) {
    static const struct profile_draw draws[] = {
        {.ms = 5, .bucket = 1}, {.ms = 3, .bucket = 2}, {.ms = 4, .bucket = 2}};
    struct profile *profile = profile_create(1, COUNT_OF(draws));
    for (size_t i = 0; i < COUNT_OF(draws); i++) {
        profile->draws[i] = draws[i];
    }
    for (size_t id = 1; id <= 2; id++) {
        struct profile_bucket *bucket = ARRAY_PUSH(&profile->buckets);
        if (bucket) {
            bucket->id = id;
        }
    }
    profile_rank(profile);
    assert_memory_equal(profile->ranking, ((size_t[]){3, 2, 1}), 3 * sizeof(size_t));
    assert_near(profile->buckets.items[0].ms, 7);
    profile_destroy(profile);
}
