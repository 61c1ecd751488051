/* When the sampler works and what it concludes, on a model of a frame. */
#include "profiler/live/sampler.h"
#include "base/array.h"
#include "base/number.h"
#include "base/slow_path.h"
#include "profiler/live/crowding.h"
#include "tests/unit/unit.h"

enum {
    DRAWS = 1000,
    HEAVY_DRAW = 700,
    MAX_FRAMES = 200000,
};

struct model {
    double frame_ms;
    bool is_stamped;
    size_t latency;        /* of the timestamps, in frames */
    bool has_other_thread; /* which makes the heavy draw */
    const char *refusal;
    size_t backlog;
    bool is_held_up;      /* its spans read too long, and one probe of it as raster work */
    size_t slow_textures; /* in all but one of so many probes, they seem to double its time */
    bool holds_up_a_band; /* once, for several frames' time */
    uint32_t shaders;     /* of the heavy draw, like all that follow */
    uint32_t state;
    bool is_textured;      /* its pixels are texture work */
    double vertex_share;   /* of its time */
    size_t covered_strips; /* the lowest; 0 for all */
    size_t vain_frames;    /* so many probing frames find none of the draws that were picked */

    struct sampler sampler;
    size_t frame;
    double own_ms;
    size_t heavy_probes;
    struct {
        struct draw_task task;
        double ms[MAX_DRAW_SPANS];
        size_t count;
        size_t due_frame;
    } stamps;

    /* What came of it */
    size_t first_frame; /* with a whole estimate */
    double first_ms;
    double run_ms; /* these three since then */
    double cost_ms;
    double longest_ms;
};

/* The heavy draw is all fragments unless the model says otherwise, and the others all vertices. */
static double draw_ms(size_t draw, double frame_ms) {
    return frame_ms * (draw == HEAVY_DRAW ? 0.75 : 0.25 / (DRAWS - 1));
}

static void time_in_span(struct model *model, const struct draw_task *task, double ms) {
    if (task->is_stamped) {
        model->stamps.task = *task;
        model->stamps.ms[task->span] += ms;
        model->stamps.count = task->span + 1;
        model->stamps.due_frame = model->frame + model->latency;
    } else {
        sampled_frame_add_to_span(task, ms);
    }
    model->own_ms += task->ends_span && !task->is_stamped ? 0.03 : 0;
}

static double share_of_pixels(const struct model *model, struct probe_band band) {
    size_t covered = model->covered_strips ? model->covered_strips : PROBE_STRIPS;
    size_t strips = MIN_OF(band.end, covered) - MIN_OF(band.first, covered);
    return probe_band_exists(band) ? (double)strips / (double)covered : 1;
}

static void probe_heavy_draw(struct model *model, double ms, struct probe_result *result) {
    enum unit unit = model->is_textured ? UNIT_TEXTURE : UNIT_FRAGMENT;
    double pixels_ms = ms * (1 - model->vertex_share) * share_of_pixels(model, result->order.band);
    result->order.state = 1 + model->state;
    result->units[UNIT_VERTEX] = ms * model->vertex_share;
    result->units[model->is_held_up ? UNIT_RASTER : unit] = pixels_ms;
    if (model->slow_textures && model->heavy_probes++ % model->slow_textures) {
        result->units[UNIT_TEXTURE] += pixels_ms;
    }
    if (model->holds_up_a_band && probe_band_exists(result->order.band)) {
        result->units[UNIT_RASTER] += 3 * model->frame_ms;
        model->holds_up_a_band = false;
    }
    model->is_held_up = false;
}

static void make_draw(struct model *model, size_t draw) {
    bool is_foreign = model->has_other_thread && draw == HEAVY_DRAW;
    struct draw_task task =
        sampled_frame_next_draw(is_foreign ? NULL : &model->sampler.frame, 1 + is_foreign,
                                1 + model->shaders, model->is_stamped);
    double ms = draw_ms(draw, model->frame_ms);
    if (task.phase == SAMPLER_TIMING_SPANS) {
        time_in_span(model, &task, model->is_held_up ? 2.5 * ms : ms);
        if (task.wants_state) {
            sampled_frame_note_state(&task, 1 + model->state);
        }
    } else if (task.phase == SAMPLER_PROBING) {
        struct probe_result result = {sampled_frame_weigh(&task, task.is_stamped ? UNKNOWN : ms),
                                      model->refusal,
                                      {[UNIT_VERTEX] = ms},
                                      .floor_ms = UNKNOWN};
        if (result.order.strata && draw == HEAVY_DRAW) {
            probe_heavy_draw(model, ms, &result);
        }
        if (result.order.strata) {
            sampled_frame_add_result(&result);
            model->own_ms += 0.5 + 3 * units_sum(result.units);
        }
    }
}

static void run_frame(struct model *model) {
    model->own_ms = 0;
    bool is_in_vain = model->sampler.frame.phase == SAMPLER_PROBING && model->vain_frames > 0;
    model->vain_frames -= is_in_vain;
    for (size_t draw = 0; draw < DRAWS && !is_in_vain && !sampler_is_idle(&model->sampler);
         draw++) {
        make_draw(model, draw);
    }
    if (model->stamps.count && model->frame == model->stamps.due_frame) {
        sampled_frame_add_stamped_spans(&model->stamps.task, model->stamps.ms, model->stamps.count,
                                        false);
        model->stamps = (__typeof__(model->stamps)){0};
    }
    struct sampler_frame frame = {model->frame_ms + model->own_ms, model->own_ms, model->frame_ms,
                                  DRAWS, model->backlog};
    double cost_ms = sampler_end_frame(&model->sampler, frame, TIMER_AUTO);
    model->frame++;
    if (model->first_frame) {
        model->run_ms += frame.elapsed_ms;
        model->cost_ms += cost_ms;
        model->longest_ms = MAX_OF(model->longest_ms, cost_ms);
        return;
    }
    model->first_ms += frame.elapsed_ms;
    if (unit_loads_estimate(&model->sampler.loads, (double[UNIT_COUNT]){0})) {
        model->first_frame = model->frame;
    }
}

static void run_for(struct model *model, double seconds) {
    for (size_t i = 0; i < (size_t)(seconds * 1000 / model->frame_ms); i++) {
        run_frame(model);
    }
}

static void assert_finds_the_loads(const struct model *model) {
    double ms[UNIT_COUNT];
    assert_true(unit_loads_estimate(&model->sampler.loads, ms));
    assert_float_equal(ms[UNIT_FRAGMENT] / model->frame_ms, 0.75, 0.07);
    assert_float_equal(ms[UNIT_VERTEX] / model->frame_ms, 0.25, 0.07);
}

static void check(double frame_ms, bool is_stamped, bool has_other_thread) {
    struct model *model = test_calloc(1, sizeof *model);
    model->frame_ms = frame_ms;
    model->is_stamped = is_stamped;
    model->latency = 2;
    model->has_other_thread = has_other_thread;
    while (!model->first_frame && model->frame < MAX_FRAMES) {
        run_frame(model);
    }
    assert_true(model->first_frame <= 40 || model->first_ms <= 3000);
    assert_finds_the_loads(model);
    run_for(model, 60);
    assert_finds_the_loads(model);
    assert_true(model->cost_ms > 0 && model->cost_ms <= 0.02 * model->run_ms);
    assert_true(model->longest_ms <= MAX_OF(frame_ms / 2, 4));
    sampler_stop(&model->sampler);
    assert_false(slow_path_is_on());
    test_free(model);
}

TEST(the_loads_come_within_40_frames_or_3_s_and_then_cost_2_percent_with_no_stutter) {
    static const double frame_times[] = {1, 16, 100};
    for (size_t i = 0; i < COUNT_OF(frame_times); i++) {
        check(frame_times[i], false, false);
        check(frame_times[i], true, false);
    }
}

TEST(the_draws_of_another_thread_are_sampled_too) {
    check(16, false, true);
    check(100, false, true);
}

static void check_new_scene(struct model scene, double frame_ms) {
    run_for(&scene, 4);
    scene.frame_ms = frame_ms;
    run_for(&scene, 2 + 0.8 * frame_ms);
    assert_finds_the_loads(&scene);
    assert_true(scene.cost_ms <= 0.02 * scene.run_ms);
    sampler_stop(&scene.sampler);
}

TEST(the_loads_come_back_in_a_new_scene_however_late_the_timestamps_are) {
    static const double changes[][2] = {{1, 4}, {1, 16}, {4, 16}, {4, 100}, {100, 16}, {16, 1}};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        double from_ms = changes[i][0];
        double to_ms = changes[i][1];
        check_new_scene((struct model){from_ms}, to_ms);
        check_new_scene((struct model){from_ms, .has_other_thread = true}, to_ms);
        for (size_t latency = 0; latency <= 3; latency++) {
            check_new_scene((struct model){from_ms, .is_stamped = true, .latency = latency}, to_ms);
        }
    }
}

static double share_of(const struct model *model, enum unit unit) {
    double ms[UNIT_COUNT];
    assert_true(unit_loads_estimate(&model->sampler.loads, ms));
    return ms[unit] / units_sum(ms);
}

TEST(a_heavy_draw_is_probed_again_when_its_shaders_or_state_change_though_its_time_does_not) {
    for (unsigned way = 0; way < 4; way++) {
        struct model model = {16, way & 1, .latency = 2, .vertex_share = 0.4};
        run_for(&model, 5);
        model.shaders = way / 2;
        model.state = !model.shaders;
        model.is_textured = true;
        run_for(&model, 10);
        assert_float_equal(share_of(&model, UNIT_TEXTURE), 0.45, 0.07);
        sampler_stop(&model.sampler);
    }
}

TEST(bands_follow_any_other_change_of_a_heavy_draw_within_the_budget_and_with_no_stutter) {
    static const double frame_times[] = {4, 16, 100};
    for (size_t way = 0; way < 2 * COUNT_OF(frame_times); way++) {
        double frame_ms = frame_times[way / 2];
        struct model model = {frame_ms, way & 1, .latency = 2, .vertex_share = 0.01};
        for (int change = 0; change < 3; change++) {
            run_for(&model, 12 + frame_ms);
            assert_float_equal(share_of(&model, UNIT_TEXTURE), model.is_textured ? 0.75 : 0, 0.07);
            model.is_textured = !model.is_textured;
        }
        assert_true(model.cost_ms <= 0.02 * model.run_ms);
        assert_true(model.longest_ms <= MAX_OF(frame_ms / 2, 4));
        sampler_stop(&model.sampler);
    }
}

TEST(bands_grow_narrow_where_a_heavy_draw_has_its_pixels) {
    static struct model model = {16, .covered_strips = PROBE_STRIPS / 4};
    run_for(&model, 20);
    model.longest_ms = 0;
    model.is_textured = true;
    run_for(&model, 40);
    assert_float_equal(share_of(&model, UNIT_TEXTURE), 0.75, 0.07);
    assert_true(model.longest_ms <= model.frame_ms / 2);
    sampler_stop(&model.sampler);
}

TEST(a_band_that_was_held_up_neither_counts_nor_stops_the_bands) {
    static struct model model = {16, .holds_up_a_band = true};
    for (int second = 0; second < 90; second++) {
        run_for(&model, 1);
        assert_float_equal(share_of(&model, UNIT_RASTER), 0, 0.01);
    }
    assert_false(model.holds_up_a_band);
    model.is_textured = true;
    run_for(&model, 60);
    assert_float_equal(share_of(&model, UNIT_TEXTURE), 0.75, 0.07);
    sampler_stop(&model.sampler);
}

TEST(a_probe_of_a_draw_that_was_held_up_does_not_replace_the_earlier_ones) {
    static struct model model = {16, .is_stamped = true, .latency = 1, .vertex_share = 0.2};
    run_for(&model, 3);
    model.is_held_up = true;
    run_for(&model, 60);
    assert_false(model.is_held_up);
    assert_near(share_of(&model, UNIT_RASTER), 0);
    sampler_stop(&model.sampler);
}

TEST(a_heavy_draw_keeps_its_units_though_most_of_its_probes_are_held_up) {
    static struct model model = {1.3, .slow_textures = 3};
    run_for(&model, 2);
    for (int second = 0; second < 20; second++) {
        run_for(&model, 1);
        assert_float_equal(share_of(&model, UNIT_TEXTURE), 0, 0.01);
    }
    assert_true(model.heavy_probes > 10);
    sampler_stop(&model.sampler);
}

TEST(a_reading_in_which_the_renderers_threads_shared_a_core_gets_the_pace_of_the_others) {
    static const struct crowded_reading readings[] = {
        {10, 0.1, 10}, {3, 0.1, 6}, {9, 8.5, 30}, {0.2}};
    double pace = crowding_best_pace(readings, COUNT_OF(readings));
    assert_near(pace, 0.5);
    assert_near(crowding_undo(readings[0], pace, 0.05), 5.15);
    for (size_t i = 1; i < COUNT_OF(readings); i++) {
        assert_near(crowding_undo(readings[i], pace, 0.05), readings[i].ms);
    }
    assert_near(crowding_undo(readings[2], crowding_best_pace(&readings[2], 2), 0.05), 9);
}

TEST(a_few_timed_frames_single_out_the_costly_draw) {
    struct draw_spans spans = {0};
    for (int i = 0; i < 3; i++) {
        spans = draw_spans_plan(&spans, DRAWS, 32);
        for (size_t draw = 0, span = 0; draw < DRAWS; draw++) {
            span += draw == spans.ends[span];
            spans.ms[span] += draw_ms(draw, 16);
        }
    }
    assert_near(draw_spans_total_ms(&spans), 16);
    assert_int_equal(draw_spans_pick(&spans, 8, false).first, HEAVY_DRAW);
    assert_near(draw_spans_pick(&spans, 8, false).ms, 12);
    assert_int_equal(draw_spans_pick(&spans, 16, false).first, DRAWS - 1);
}

TEST(part_of_a_frame_is_never_taken_for_the_whole) {
    static struct unit_loads loads = {.draws_ms = 32};
    double ms[UNIT_COUNT];
    for (size_t stratum = 1; stratum < UNIT_STRATA; stratum++) {
        unit_loads_add_probe(&loads, stratum, (double[UNIT_COUNT]){[UNIT_TEXTURE] = 30}, 0, 30);
    }
    assert_false(unit_loads_estimate(&loads, ms));
    assert_near(unit_loads_so_far(&loads, ms), 15.0 / 16);
    assert_near(ms[UNIT_TEXTURE], 30);
    unit_loads_add_probe(&loads, 0, (double[UNIT_COUNT]){[UNIT_VERTEX] = 2}, 0, 2);
    assert_true(unit_loads_estimate(&loads, ms));
    assert_near(ms[UNIT_VERTEX], 2);
    assert_near(ms[UNIT_TEXTURE], 30);
}

TEST(time_in_a_span_that_its_draws_do_not_explain_is_no_units_load) {
    static struct unit_loads loads = {.draws_ms = 8};
    double ms[UNIT_COUNT];
    for (size_t stratum = 0; stratum < UNIT_STRATA; stratum++) {
        unit_loads_add_probe(&loads, stratum, (double[UNIT_COUNT]){[UNIT_RASTER] = 0.01}, 0, 0.04);
    }
    assert_true(unit_loads_estimate(&loads, ms));
    assert_near(units_sum(ms), 2);
}

TEST(loads_within_the_noise_read_0_until_some_draw_stands_out) {
    static struct unit_loads loads = {.draws_ms = 8};
    double ms[UNIT_COUNT];
    for (size_t stratum = 0; stratum < UNIT_STRATA; stratum++) {
        double units[UNIT_COUNT] = {[UNIT_FRAGMENT] = stratum == 3 ? 0.002 : 0.0001};
        unit_loads_add_probe(&loads, stratum, units, 0.001, 0.04);
    }
    assert_true(unit_loads_estimate(&loads, ms) && unit_loads_are_too_small(&loads));
    assert_near(units_sum(ms), 0);
    unit_loads_add_probe(&loads, 0, (double[UNIT_COUNT]){[UNIT_RASTER] = 0.5}, 0.001, 0.5);
    assert_true(unit_loads_estimate(&loads, ms) && !unit_loads_are_too_small(&loads));
    assert_near(ms[UNIT_RASTER], 0.25);
}

TEST(behind_a_long_queue_it_begins_early_and_then_never_waits_for_the_gpu) {
    static struct model model = {0.5, .is_stamped = true, .backlog = 470};
    run_for(&model, 0.02);
    assert_true(model.first_frame > 0 && model.first_frame <= 40);
    model.latency = model.backlog;
    run_for(&model, 5);
    assert_near(model.cost_ms, 0);
    assert_finds_the_loads(&model);
    model.frame_ms = 0.8;
    run_for(&model, 2);
    assert_finds_the_loads(&model);
    sampler_stop(&model.sampler);
}

TEST(turns_that_find_no_draw_do_not_end_the_first_estimate) {
    static struct model model = {4, .vain_frames = 6};
    run_for(&model, 0.52);
    assert_true(model.vain_frames == 0 && model.first_frame > 0);
    assert_finds_the_loads(&model);
    sampler_stop(&model.sampler);
}

TEST(a_frame_that_cannot_be_probed_says_why_and_keeps_within_the_budget) {
    static struct model model = {16, .refusal = "it renders conditionally"};
    run_for(&model, 2);
    assert_true(model.first_frame == 0 && model.sampler.has_first_estimate);
    assert_string_equal(unit_loads_refusal(&model.sampler.loads), model.refusal);
    sampler_stop(&model.sampler);
}

TEST(a_stopped_sampler_keeps_no_stale_estimate_and_hurries_again) {
    static struct model model = {16};
    double ms[UNIT_COUNT];
    run_for(&model, 5);
    sampler_stop(&model.sampler);
    assert_false(unit_loads_estimate(&model.sampler.loads, ms));
    assert_false(number_known(ms[UNIT_FRAGMENT]));
    run_for(&model, 1);
    assert_finds_the_loads(&model);
    sampler_stop(&model.sampler);
}

TEST(a_suspended_sampler_says_why_and_takes_no_sample_until_it_is_stopped) {
    static struct model model = {16};
    run_for(&model, 5);
    sampler_suspend(&model.sampler);
    model.cost_ms = 0;
    run_for(&model, 30);
    assert_near(model.cost_ms, 0);
    assert_false(unit_loads_estimate(&model.sampler.loads, (double[UNIT_COUNT]){0}));
    assert_string_equal(unit_loads_refusal(&model.sampler.loads), "the frame is being altered");
    sampler_stop(&model.sampler);
    assert_null(unit_loads_refusal(&model.sampler.loads));
}
