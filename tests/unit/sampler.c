/* When the sampler works and what it concludes, on a model of a frame. */
#include "profiler/live/sampler.h"
#include "base/array.h"
#include "base/number.h"
#include "tests/unit/unit.h"

enum {
    DRAWS = 1000,
    HEAVY_DRAW = 700,
};

/* The heavy draw is all fragments, and the others all vertices. */
static double draw_ms(size_t draw, double frame_ms) {
    return frame_ms * (draw == HEAVY_DRAW ? 0.75 : 0.25 / (DRAWS - 1));
}

static void time_spans(struct draw_spans *spans, double frame_ms) {
    for (size_t draw = 0, span = 0; draw < DRAWS; draw++) {
        span += draw == spans->ends[span];
        spans->ms[span] += draw_ms(draw, frame_ms);
    }
}

TEST(a_few_timed_frames_single_out_the_costly_draw) {
    struct draw_spans spans = {0};
    for (int i = 0; i < 3; i++) {
        spans = draw_spans_plan(&spans, DRAWS);
        time_spans(&spans, 16);
    }
    assert_near(draw_spans_total_ms(&spans), 16);
    assert_int_equal(draw_spans_pick(&spans, 0.5).draw, HEAVY_DRAW);
    assert_near(draw_spans_pick(&spans, 0.5).ms, 12);
    assert_int_equal(draw_spans_pick(&spans, 1).draw, DRAWS - 1);
}

static void probe(struct sampler *sampler, double frame_ms) {
    for (size_t stratum = 0; stratum < UNIT_STRATA; stratum++) {
        struct picked_draw pick = sampler->picks[stratum];
        double units[UNIT_COUNT] = {0};
        units[pick.draw == HEAVY_DRAW ? UNIT_FRAGMENT : UNIT_VERTEX] = draw_ms(pick.draw, frame_ms);
        if (sampler->picked >> stratum & 1) {
            unit_loads_add_probe(&sampler->loads, stratum, units, pick.ms);
            bool is_first = (size_t)__builtin_ctz(sampler_strata_of(sampler, pick.draw)) == stratum;
            sampler->own_ms += is_first ? 0.5 + 3 * units_sum(units) : 0;
        }
    }
}

/* Returns the highest share of the run time that sampling had taken at any frame. */
static double run_for(struct sampler *sampler, double frame_ms, double seconds) {
    double total_ms = 0;
    double sampling_ms = 0;
    double highest = 0;
    while (total_ms < seconds * 1000) {
        if (sampler->phase == SAMPLER_TIMING_SPANS) {
            time_spans(&sampler->spans, frame_ms);
            sampler->draws = DRAWS;
            sampler->own_ms = 1;
        } else if (sampler->phase == SAMPLER_PROBING) {
            probe(sampler, frame_ms);
            sampler->draws = DRAWS;
        }
        double elapsed_ms = frame_ms + sampler->own_ms;
        sampling_ms += sampler->own_ms;
        total_ms += elapsed_ms;
        highest = MAX_OF(sampling_ms / total_ms, highest);
        sampler_end_frame(sampler, (struct sampler_frame){elapsed_ms, frame_ms, DRAWS});
    }
    return highest;
}

TEST(sampling_finds_the_loads_within_three_percent_of_the_run_time) {
    static const double frame_times[] = {2, 16, 100};
    for (size_t i = 0; i < COUNT_OF(frame_times); i++) {
        struct sampler *sampler = test_calloc(1, sizeof *sampler);
        double frame_ms = frame_times[i];
        double ms[UNIT_COUNT];
        assert_false(unit_loads_estimate(&sampler->loads, ms));
        assert_true(run_for(sampler, frame_ms, 120) <= 0.03);
        assert_true(unit_loads_estimate(&sampler->loads, ms));
        assert_float_equal(ms[UNIT_FRAGMENT] / frame_ms, 0.75, 0.1);
        assert_float_equal(ms[UNIT_VERTEX] / frame_ms, 0.25, 0.1);
        test_free(sampler);
    }
}

TEST(part_of_a_frame_is_never_taken_for_the_whole) {
    static struct unit_loads loads = {.draws_ms = 32};
    double ms[UNIT_COUNT];
    for (size_t stratum = 1; stratum < UNIT_STRATA; stratum++) {
        unit_loads_add_probe(&loads, stratum, (double[UNIT_COUNT]){[UNIT_TEXTURE] = 30}, 30);
    }
    assert_false(unit_loads_estimate(&loads, ms));
    assert_near(unit_loads_so_far(&loads, ms), 15.0 / 16);
    assert_near(ms[UNIT_TEXTURE], 30);
    unit_loads_add_probe(&loads, 0, (double[UNIT_COUNT]){[UNIT_VERTEX] = 2}, 2);
    assert_true(unit_loads_estimate(&loads, ms));
    assert_near(ms[UNIT_VERTEX], 2);
    assert_near(ms[UNIT_TEXTURE], 30);
}

TEST(a_stopped_sampler_keeps_no_stale_estimate) {
    static struct sampler sampler;
    double ms[UNIT_COUNT];
    run_for(&sampler, 16, 30);
    assert_true(unit_loads_estimate(&sampler.loads, ms));
    sampler_stop(&sampler);
    assert_false(unit_loads_estimate(&sampler.loads, ms));
    assert_false(number_known(ms[UNIT_FRAGMENT]));
}

TEST(a_suspended_sampler_says_why_and_takes_no_sample_until_it_is_stopped) {
    static struct sampler sampler;
    double ms[UNIT_COUNT];
    run_for(&sampler, 16, 30);
    sampler_suspend(&sampler);
    assert_near(run_for(&sampler, 16, 30), 0);
    assert_false(unit_loads_estimate(&sampler.loads, ms));
    assert_string_equal(unit_loads_refusal(&sampler.loads), "the frame is being altered");
    sampler_stop(&sampler);
    assert_null(unit_loads_refusal(&sampler.loads));
    run_for(&sampler, 16, 30);
    assert_true(unit_loads_estimate(&sampler.loads, ms));
}
