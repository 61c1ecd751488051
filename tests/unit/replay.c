/* The profile's passes and what-if, on a fake API whose events have known costs. */
#include "base/number.h"
#include "profiler/replay/ladder.h"
#include "profiler/replay/passes.h"
#include "profiler/replay/what_if.h"
#include "tests/unit/unit.h"

/* A clear and four draws. Each draw has a program of its own, and so a bucket. */
static const struct fake_event {
    double units[UNIT_COUNT];
    double upload_ms; /* just before it */
    bool refuses_flat_shader;
} costs[] = {
    {{0, 0, 0, 0.5}},
    {{8, 1, 0, 1}},
    {{1, 2, 9, 1}, .upload_ms = 3},
    {{1, 6, 0, 1}},
    {{1, 2, 0, 1}, .refuses_flat_shader = true},
};

enum {
    EVENTS = COUNT_OF(costs),
    DRAWS = EVENTS - 1,
};

static const double floor_ms = 0.05;
static const double frame_ms = 38.5;

static struct fake_api {
    enum timer_kind timer;
    bool fails;
    bool wants_only_totals;
    double issue_ms;        /* the GPU idles in the first event for what the head start lacks */
    bool waits_in_a_call;   /* for the filler work too */
    double span_slowing;    /* of the work in a span, as when it loses its overlap */
    double filler_speed_up; /* since the calibration */
    size_t replays;
    int timers;
} api;

static bool prepare(const struct captured_frame *frame, struct profile *profile,
                    enum timer_kind setting, struct error *error) {
    (void)frame;
    if (api.fails) {
        return FAIL(error, "no timer");
    }
    profile->timer = (struct timer_calibration){setting, .test_draw_ms = 1, floor_ms, floor_ms};
    assert_non_null(ARRAY_PUSH(&profile->others));
    for (size_t i = 0; i < DRAWS; i++) {
        profile->draws[i].cost = (struct profile_cost){.pixels = UNKNOWN, .draw_count = 1};
        profile->draws[i].labels[LABEL_PROGRAM] = profile_add_label(profile, LABEL_PROGRAM);
    }
    return true;
}

static struct replay_timer *start(const struct captured_frame *frame,
                                  const struct timer_calibration *calibration, size_t max_spans) {
    (void)frame;
    (void)calibration;
    (void)max_spans;
    api.timers++;
    return (struct replay_timer *)&api;
}

static void finish(struct replay_timer *timer) {
    assert_ptr_equal(timer, &api);
    api.timers--;
}

static double play_event(const struct fake_event *event, unsigned mask,
                         struct event_effects *effects) {
    const double *units = event->units;
    *effects = (struct event_effects){
        .has_flat_shader =
            (mask & EXPERIMENT_BIT(EXPERIMENT_FLAT_SHADER)) && !event->refuses_flat_shader,
        .has_tiny_textures = (mask & EXPERIMENT_BIT(EXPERIMENT_2X2)) && units[UNIT_TEXTURE] > 0,
        .is_scissored = mask & EXPERIMENT_BIT(EXPERIMENT_NULL_VIEWPORT),
    };
    if (mask & (EXPERIMENT_BIT(EXPERIMENT_NO_DRAWS) | ALTER_TO_ONE_PRIMITIVE)) {
        return 0;
    }
    if (mask & EXPERIMENT_BIT(EXPERIMENT_NULL_VIEWPORT)) {
        return units[UNIT_VERTEX];
    }
    return units[UNIT_VERTEX] + units[UNIT_RASTER] +
           (effects->has_flat_shader ? 0 : units[UNIT_FRAGMENT]) +
           (effects->has_flat_shader || effects->has_tiny_textures ? 0 : units[UNIT_TEXTURE]);
}

static void time_plan(struct replay_timer *timer, const struct replay_plan *plan,
                      struct replay_result *result) {
    (void)timer;
    result->filler_draw_ms = plan->head_start_ms > 0 ? 1 / (1 + api.filler_speed_up) : 0;
    result->lead_ms = plan->head_start_ms * result->filler_draw_ms / plan->filler_draw_ms;
    double idle_ms = MAX_OF(api.issue_ms - result->lead_ms, 0);
    double gap_overhead_ms = api.timer == TIMER_QUERY ? floor_ms : 0;
    size_t spans = 0;
    api.replays++;
    result->has_transfer_calls = true;
    result->issue_ms = api.issue_ms + (api.waits_in_a_call ? plan->head_start_ms : 0);
    result->between_ms = plan->span_count ? gap_overhead_ms : 0;
    for (size_t i = 0; i < EVENTS; i++) {
        struct planned_event planned = plan->events[i];
        double ms = play_event(&costs[i], i ? planned.experiments : 0, &result->effects[i]);
        ms = (planned.is_skipped ? 0 : ms) + (i == 0 ? idle_ms : 0);
        ms *= planned.span == REPLAY_NO_SPAN ? 1 : 1 + api.span_slowing;
        if (planned.span == REPLAY_NO_SPAN) {
            result->between_ms += (plan->skips_transfer_calls ? 0 : costs[i].upload_ms) + ms;
        } else if (planned.span == spans) {
            double gap_ms = costs[i].upload_ms + gap_overhead_ms;
            result->spans[spans++] = (struct timed_span){floor_ms + ms, gap_ms};
            result->between_ms += gap_ms;
        } else {
            assert_int_equal(planned.span + 1, spans);
            result->spans[planned.span].ms += costs[i].upload_ms + ms;
        }
    }
    assert_int_equal(spans, plan->span_count);
}

/* It times out after every draw. */
static size_t count_pixels(const struct captured_frame *frame,
                           const struct pixel_request *request) {
    (void)frame;
    assert_true(request->timeout_ms > 0);
    if (request->draws[request->counted].is_wanted) {
        request->draws[request->counted].pixels = 100;
    }
    return request->counted + 1;
}

static const struct replay_ops fake_ops = {
    .prepare = prepare,
    .start = start,
    .time = time_plan,
    .finish = finish,
    .count_pixels = count_pixels,
};

static struct frame_event events[EVENTS] = {
    {FRAME_EVENT_CLEAR}, {.draw_number = 1}, {.draw_number = 2},
    {.draw_number = 3},  {.draw_number = 4},
};
static size_t draw_events[DRAWS] = {1, 2, 3, 4};
static const struct captured_frame frame = {
    .summary.events = {.items = events, .count = EVENTS},
    .summary.draws = {.items = draw_events, .count = DRAWS},
};

static struct profile *profile_on(struct fake_api fake) {
    api = fake;
    struct profile *profile = profile_create(1, DRAWS);
    struct passes *passes =
        passes_create(&fake_ops, &frame, profile, api.timer,
                      api.wants_only_totals ? PROFILE_TOTALS : PROFILE_PIXELS, &(struct error){0});
    assert_non_null(passes);
    while (!profile->is_complete) {
        double progress = passes_progress(passes);
        passes_run_next(passes);
        assert_true(passes_progress(passes) > progress);
        assert_true(profile_rank(profile, 1U << LABEL_PROGRAM));
    }
    assert_near(passes_progress(passes), 1);
    passes_destroy(passes);
    assert_int_equal(api.timers, 0);
    return profile;
}

static void check_costs(const struct profile *profile) {
    assert_memory_equal(profile->ranking, ((size_t[]){2, 1, 3, 4}), DRAWS * sizeof(size_t));
    for (size_t i = 0; i < DRAWS; i++) {
        const struct profile_cost *cost = &profile->draws[i].cost;
        assert_near(cost->ms, units_sum(costs[i + 1].units));
        for (size_t unit = 0; unit < UNIT_COUNT && !costs[i + 1].refuses_flat_shader; unit++) {
            assert_true(number_known(cost->units[unit]));
            assert_near(cost->units[unit], costs[i + 1].units[unit]);
        }
    }
    assert_near(profile->others_ms, 0.5);
    assert_near(profile->between_ms, 3);
    assert_near(profile->frame_ms, frame_ms);
    assert_int_equal(profile->sum.pixels, 100 * DRAWS);
}

TEST(a_head_start_is_measured_since_the_gpu_may_have_raised_its_clock) {
    struct profile *profile =
        profile_on((struct fake_api){TIMER_QUERY, .issue_ms = 12, .filler_speed_up = 3});
    check_costs(profile);
    profile_destroy(profile);
}

TEST(parts_that_waits_have_slowed_are_fitted_to_the_whole_frame) {
    const double upload_ms = 3;
    struct profile *profile = profile_on((struct fake_api){TIMER_FINISH, .span_slowing = 0.25});
    assert_near(profile->frame_ms, frame_ms);
    assert_near(profile->timed_apart_ms, 1.25 * (frame_ms - upload_ms) + upload_ms);
    assert_near(profile->sum.ms + profile->others_ms + profile->between_ms, frame_ms);
    assert_near(profile->draws[1].cost.ms / profile->draws[0].cost.ms, 13.0 / 10);
    profile_destroy(profile);

    profile = profile_on((struct fake_api){TIMER_FINISH, .span_slowing = 2});
    assert_near(profile->draws[0].cost.ms, 30);
    profile_destroy(profile);
}

TEST(the_passes_find_each_cost_with_either_timer) {
    for (enum timer_kind timer = TIMER_QUERY; timer <= TIMER_FINISH; timer++) {
        struct profile *profile = profile_on((struct fake_api){timer});
        check_costs(profile);
        assert_int_equal(profile->draws[0].bound, UNIT_VERTEX);
        assert_int_equal(profile->draws[1].bound, UNIT_TEXTURE);
        assert_int_equal(profile->draws[2].bound, UNIT_FRAGMENT);
        assert_int_equal(profile->draws[3].bound, UNIT_NONE);
        assert_false(number_known(profile->draws[3].cost.units[UNIT_FRAGMENT]));
        profile_destroy(profile);
    }
}

TEST(a_head_start_keeps_a_slow_cpu_out_of_the_costs) {
    struct profile *profile = profile_on((struct fake_api){TIMER_QUERY, .issue_ms = 20});
    check_costs(profile);
    profile_destroy(profile);
}

TEST(the_totals_add_up_and_give_no_unit_the_work_of_a_refused_draw) {
    const double wanted[TOTAL_COUNT] = {
        11, 9, 9, 3, [TOTAL_TRANSFER] = 3.5, [TOTAL_UNATTRIBUTED] = 3};
    for (int only_totals = 0; only_totals < 2; only_totals++) {
        struct profile *profile = profile_on(
            (struct fake_api){TIMER_QUERY, .wants_only_totals = only_totals, .issue_ms = 20});
        assert_near(profile->frame_ms, frame_ms);
        assert_near(profile->totals.whole.ms, frame_ms);
        for (enum total part = 0; part < TOTAL_COUNT; part++) {
            assert_near(profile->totals.parts[part].ms, wanted[part]);
            assert_near(profile->totals.parts[part].margin_ms, 0);
        }
        assert_int_equal(number_known(profile->sum.pixels), !only_totals);
        profile_destroy(profile);
    }
}

TEST(retries_stop_where_no_head_start_is_long_enough) {
    const size_t kinds_of_replay = ABLATION_COUNT + RUNG_COUNT + 2;
    profile_destroy(profile_on((struct fake_api){TIMER_QUERY}));
    size_t needed = api.replays;
    profile_destroy(
        profile_on((struct fake_api){TIMER_QUERY, .issue_ms = 1, .waits_in_a_call = true}));
    assert_in_range(api.replays, needed + 1, needed + 2 * kinds_of_replay);
}

TEST(an_api_that_cannot_prepare_gives_its_own_error) {
    api = (struct fake_api){.fails = true};
    struct profile *profile = profile_create(1, DRAWS);
    struct error error;
    assert_null(passes_create(&fake_ops, &frame, profile, TIMER_AUTO, PROFILE_PIXELS, &error));
    assert_string_equal(error.text, "no timer");
    assert_int_equal(api.timers, 0);
    profile_destroy(profile);
}

static const double *what_if_of(struct profile *profile, size_t draw_number) {
    size_t bucket = profile->draws[draw_number - 1].bucket;
    struct what_if *what_if = what_if_create(&fake_ops, &frame, profile, bucket);
    while (what_if_run_next(what_if) < 1) {
        assert_int_not_equal(profile->what_if.bucket, bucket);
    }
    what_if_destroy(what_if);
    assert_int_equal(api.timers, 0);
    assert_int_equal(profile->what_if.bucket, bucket);
    return profile->what_if.ms;
}

TEST(what_if_changes_one_bucket_and_leaves_out_what_changes_nothing) {
    struct profile *profile = profile_on((struct fake_api){TIMER_QUERY, .issue_ms = 20});
    const double textured[] = {frame_ms, frame_ms - 13, frame_ms - 11, frame_ms - 9};
    const double *ms = what_if_of(profile, 2);
    assert_memory_equal(ms, textured, sizeof textured);
    assert_false(number_known(ms[WHAT_IF_EDITED]));

    const double plain[] = {frame_ms, frame_ms - 4};
    ms = what_if_of(profile, 4);
    assert_memory_equal(ms, plain, sizeof plain);
    assert_false(number_known(ms[WHAT_IF_FLAT_SHADER]));
    assert_false(number_known(ms[WHAT_IF_TINY_TEXTURES]));
    profile_destroy(profile);
}
