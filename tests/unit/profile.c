/* A frozen frame's profile, from the readings of a fake timer. */
#include "profiler/replay/profile.h"
#include "base/number.h"
#include "profiler/replay/timings.h"
#include "profiler/turns.h"
#include "tests/unit/unit.h"

#include <stdlib.h>

static enum unit bound_of(const double *ablation_ms, double min_ms) {
    double units[UNIT_COUNT];
    units_estimate(ablation_ms, units);
    return units_bound(units, ablation_ms[ABLATION_FULL], min_ms);
}

TEST(the_unit_whose_removal_saves_most_is_the_bound) {
    assert_int_equal(bound_of((double[]){30, 31, 32, 23, 23}, 0.3), UNIT_VERTEX);
    assert_int_equal(bound_of((double[]){145, 148, 0.3, 0.1, 0.1}, 0.3), UNIT_FRAGMENT);
    assert_int_equal(bound_of((double[]){55, 8, 0.2, 0.1, 0.1}, 0.3), UNIT_TEXTURE);
    assert_int_equal(bound_of((double[]){10, 9, 9, 0.1, 0.1}, 0.3), UNIT_RASTER);
}

TEST(no_unit_is_named_within_the_noise_or_without_evidence) {
    assert_int_equal(bound_of((double[]){10, 9, 9, 0.1, 0.1}, 15), UNIT_NONE);
    assert_int_equal(bound_of((double[]){10, 9, UNKNOWN, UNKNOWN, 1}, 0.3), UNIT_NONE);
}

TEST(units_that_overlap_divide_the_draws_time_as_the_totals_do) {
    double units[UNIT_COUNT];
    units_estimate((double[]){45, 45, 43, 17, 34}, units);
    assert_near(units[UNIT_VERTEX], 34);
    assert_near(units[UNIT_RASTER], 11);
    assert_near(units_sum(units), 45);
}

TEST(work_that_takes_turns_is_compared_at_one_speed) {
    const double slowing[][2] = {{1, 2}, {2, 2}, {1, 1}, {1, 1}, {1.5, 1.5}, {2, 2}, {0.9, 2}};
    struct turns kinds[2] = {0};
    for (size_t turn = 0; turn < COUNT_OF(slowing); turn++) {
        turns_add(&kinds[0], 3 * slowing[turn][0]);
        turns_add(&kinds[1], 2 * slowing[turn][1]);
    }
    assert_near(turns_typical_ms(kinds, 2, 0), 3);
    assert_near(turns_typical_ms(kinds, 2, 1), 2);
}

TEST(setup_turns_from_vertex_into_raster_work_gradually) {
    assert_near(units_setup_share(1000, 4000), 1);
    assert_near(units_setup_share(1000, 10000), 0.5);
    assert_near(units_setup_share(1000, 16000), 0);
    assert_near(units_setup_share(MIN_MESH_TRIANGLES - 1, 0), 0);
    assert_near(units_setup_share(1000, UNKNOWN), 0);
}

/* The true costs of a frame's draws. Its timer adds to each reading, and is off by up to 20%. */
struct fake_frame {
    size_t count;
    double (*units)[UNIT_COUNT];
    size_t upload_before; /* the draw that a costly call precedes; 0 for none */
    unsigned seed;
};

static const double floor_ms = 0.05;
static const double upload_ms = 3;

static double read_timer(struct fake_frame *frame, double true_ms) {
    return true_ms + floor_ms * (0.8 + 0.4 * rand_r(&frame->seed) / RAND_MAX);
}

static double true_ms(const double *units, enum ablation ablation) {
    bool has_pixels = !ablation_has(ablation, EXPERIMENT_NULL_VIEWPORT);
    double pixel_ms = units[UNIT_RASTER] +
                      (ablation_has(ablation, EXPERIMENT_2X2) ? 0 : units[UNIT_TEXTURE]) +
                      (ablation_has(ablation, EXPERIMENT_FLAT_SHADER) ? 0 : units[UNIT_FRAGMENT]);
    return units[UNIT_VERTEX] + (has_pixels ? pixel_ms : 0);
}

static void time_round(struct fake_frame *frame, struct timings *timings, double stall_ms) {
    for (size_t i = 0; i < frame->count; i++) {
        struct event_timings *event = &timings->events[i];
        event->has_textures = frame->units[i][UNIT_TEXTURE] > 0;
        for (enum ablation ablation = 0; ablation < ABLATION_COUNT; ablation++) {
            double ms = true_ms(frame->units[i], ablation) + (i == 0 ? stall_ms : 0);
            readings_add(&event->alone[ablation], read_timer(frame, ms));
        }
        readings_add(&event->gap, i && i == frame->upload_before ? upload_ms : 0);
    }
    size_t run_count = timings_plan_runs(timings);
    struct timed_span *runs = test_calloc(run_count, sizeof *runs);
    for (size_t i = 0; i < frame->count; i++) {
        size_t run = timings->events[i].run;
        bool holds_upload = i && i == frame->upload_before && run == timings->events[i - 1].run;
        runs[run].ms += units_sum(frame->units[i]) + (holds_upload ? upload_ms : 0);
    }
    for (size_t run = 0; run < run_count; run++) {
        runs[run].ms = read_timer(frame, runs[run].ms + (run == 0 ? stall_ms : 0));
    }
    timings_add_runs(timings, runs);
    test_free(runs);
}

/* All draws are in one bucket. */
static struct profile *create_profile(size_t draw_count) {
    struct profile *profile = profile_create(1, draw_count);
    for (enum label_kind kind = 0; kind < LABEL_KIND_COUNT; kind++) {
        struct profile_label *label = profile_add_label(profile, kind);
        for (size_t i = 0; i < draw_count; i++) {
            profile->draws[i].labels[kind] = label;
            profile->draws[i].cost.draw_count = 1;
        }
    }
    return profile;
}

/* In the second round, something else on the machine holds up the first draw. */
static struct profile *profile_fake(struct fake_frame frame) {
    struct timings timings = {
        .timer = {.floor_ms = floor_ms, .scissored_floor_ms = floor_ms},
        .events = test_calloc(frame.count, sizeof *timings.events),
        .event_count = frame.count,
    };
    for (int round = 0; round < 3; round++) {
        time_round(&frame, &timings, round == 1 ? 40 : 0);
    }
    struct profile *profile = create_profile(frame.count);
    timings_sum_up(&timings, profile);
    assert_true(profile_rank(profile, STATE_CRITERIA));
    test_free(timings.events);
    return profile;
}

TEST(one_heavy_draw_leads_5000_that_cost_less_than_the_timer) {
    static double units[5000][UNIT_COUNT];
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        units[i][UNIT_VERTEX] = 0.004;
    }
    units[3216][UNIT_FRAGMENT] = 2;
    struct profile *profile = profile_fake((struct fake_frame){COUNT_OF(units), units});
    assert_int_equal(profile->ranking[0], 3217);
    assert_int_equal(profile->draws[3216].bound, UNIT_FRAGMENT);
    assert_int_equal(profile->draws[100].bound, UNIT_NONE);
    assert_float_equal(profile->sum.ms, 22, 0.5);
    profile_destroy(profile);
}

TEST(each_unit_gets_its_share_of_a_draw) {
    double units[][UNIT_COUNT] = {{8, 1, 0, 1}, {1, 8, 2, 1}, {1, 2, 8, 1}, {1, 1, 0, 8}};
    struct profile *profile = profile_fake((struct fake_frame){COUNT_OF(units), units});
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        assert_int_equal(profile->draws[i].bound, i);
        assert_true(profile->draws[i].noise_ms < floor_ms);
        for (size_t unit = 0; unit < UNIT_COUNT; unit++) {
            assert_float_equal(profile->draws[i].cost.units[unit], units[i][unit], floor_ms);
        }
    }
    profile_destroy(profile);
}

/* A draw that is all raster work, and that other processes slow down by up to four times. */
static enum unit bound_of_unsteady_draw(size_t rounds) {
    const double raster_ms[MAX_READINGS] = {1, 2, 4, 1, 3, 1, 4, 2, 3};
    struct event_timings event = {FRAME_EVENT_DRAW};
    for (size_t round = 0; round < rounds; round++) {
        double units[UNIT_COUNT] = {[UNIT_RASTER] = raster_ms[round]};
        for (enum ablation ablation = 0; ablation < ABLATION_COUNT; ablation++) {
            readings_add(&event.alone[ablation], floor_ms + true_ms(units, ablation));
        }
    }
    struct timings timings = {
        .timer = {.floor_ms = floor_ms, .scissored_floor_ms = floor_ms},
        .events = &event,
        .event_count = 1,
    };
    struct profile *profile = create_profile(1);
    timings_sum_up(&timings, profile);
    enum unit bound = profile->draws[0].bound;
    profile_destroy(profile);
    return bound;
}

TEST(more_rounds_name_a_unit_that_noise_hides_in_few) {
    assert_int_equal(bound_of_unsteady_draw(1), UNIT_NONE);
    assert_int_equal(bound_of_unsteady_draw(3), UNIT_NONE);
    assert_int_equal(bound_of_unsteady_draw(MAX_READINGS), UNIT_RASTER);
}

TEST(an_upload_between_cheap_draws_is_charged_to_neither) {
    double units[][UNIT_COUNT] = {{0.1}, {0.1}, {0.1}, {0.1}};
    struct profile *profile = profile_fake((struct fake_frame){COUNT_OF(units), units, 2});
    assert_float_equal(profile->sum.ms, 0.4, floor_ms);
    profile_destroy(profile);
}

TEST(buckets_and_their_draws_rank_costliest_first_by_any_criteria) {
    struct profile *profile = create_profile(3);
    profile->draws[0].labels[LABEL_TEXTURES] = profile_add_label(profile, LABEL_TEXTURES);
    profile->draws[0].cost.ms = 5;
    profile->draws[1].cost.ms = 3;
    profile->draws[2].cost.ms = 4;
    assert_true(profile_rank(profile, STATE_CRITERIA));
    assert_memory_equal(profile->ranking, ((size_t[]){3, 2, 1}), 3 * sizeof(size_t));
    assert_near(profile->buckets.items[0].cost.ms, 7);

    profile->what_if.bucket = 2;
    assert_true(profile_rank(profile, STATE_CRITERIA & ~(1U << LABEL_TEXTURES)));
    assert_memory_equal(profile->ranking, ((size_t[]){1, 3, 2}), 3 * sizeof(size_t));
    assert_int_equal(profile->buckets.count, 1);
    assert_null(profile->buckets.items[0].labels[LABEL_TEXTURES]);
    assert_int_equal(profile->what_if.bucket, 0);
    profile_destroy(profile);
}

TEST(the_whole_frame_is_held_against_the_parts_of_its_own_turn) {
    struct event_timings event = {.share = {{10, 10, 10, 20, 20}, 5}};
    struct timings timings = {.events = &event, .event_count = 1, .between = {.count = 5}};
    /* The machine slowed down between the third turn's two replays. */
    timings.whole_frame = (struct readings){{11, 11, 21, 21, 21}, 5};
    struct profile *profile = profile_create(1, 1);
    timings_sum_up(&timings, profile);
    assert_near(profile->draws[0].cost.ms, 10);
    assert_near(profile->frame_ms, 11);
    profile_destroy(profile);
}

TEST(a_hold_up_in_every_replay_is_no_part_of_the_whole_frame) {
    struct event_timings events[] = {
        {.share = {{9, 2, 2}, 3}}, {.share = {{2, 9, 2}, 3}}, {.share = {{2, 2, 9}, 3}}};
    struct timings timings = {.events = events, .event_count = 3, .between = {.count = 3}};
    timings.whole_frame = (struct readings){{14, 14, 14}, 3};
    struct profile *profile = profile_create(1, 3);
    timings_sum_up(&timings, profile);
    assert_near(profile->frame_ms, 7);
    profile_destroy(profile);
}

TEST(names_that_arrive_late_merge_the_buckets_of_one_function) {
    struct origin origins[2] = {{.site.address = 1}, {.site.address = 2}};
    struct frame_event events[] = {{.draw_number = 1, .origin = &origins[0]},
                                   {.draw_number = 2, .origin = &origins[1]}};
    const struct frame_summary summary = {.events = {events, COUNT_OF(events)}};
    struct profile *profile = profile_create(1, COUNT_OF(events));
    assert_true(profile_label_functions(profile, &summary));
    assert_true(profile_rank(profile, 1U << LABEL_FUNCTION));
    assert_int_equal(profile->buckets.count, 2);
    profile->what_if.bucket = 2;

    origins[0].site.symbol.function = origins[1].site.symbol.function = "draw_fog";
    assert_true(profile_label_functions(profile, &summary));
    assert_true(profile_rank(profile, 1U << LABEL_FUNCTION));
    assert_int_equal(profile->buckets.count, 1);
    assert_int_equal(profile->labels.count, 1);
    assert_string_equal(profile->buckets.items[0].labels[LABEL_FUNCTION]->name, "draw_fog");
    assert_int_equal(profile->what_if.bucket, 0);
    profile_destroy(profile);
}
