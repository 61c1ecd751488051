/* The profile's passes on made-up frames: large ones, overlapping draws and a timer that lies. */
#include "base/number.h"
#include "profiler/replay/passes.h"
#include "tests/unit/unit.h"

#include <string.h>
#include <time.h>

enum {
    MAX_EVENTS = 5000
};

struct fake_event {
    enum frame_event_kind kind;
    int64_t triangles;
    double covered;
    double call_ms; /* however little it draws */
    double vertex_ms;
    double raster_ms;
    double fragment_ms;
    double flat_ms;          /* what the flat shader costs it */
    double hidden_vertex_ms; /* which shows only when no pixels are drawn */
    double swapping_ms;      /* what 2x2 textures cost it; its pixels are drawn meanwhile */
    double switching_ms;     /* likewise for the flat shader */
    double waiting_ms;       /* for its texture to be rendered; with a 2x2 one it draws meanwhile */
    bool is_overlapped;      /* it ends before the event before it, unless the GPU is drained */
};

static struct fake_gpu {
    struct fake_event events[MAX_EVENTS];
    size_t count;
    double read_back_ms;
    bool has_late_stamps; /* they charge each span's time to the gap after it */
    enum timer_kind timer;
    size_t spans_timed;
    bool wants_only_totals;
    bool stamps_hide_vertices; /* when every draw has its own */
    double issue_ms;           /* of the plain frame; the GPU idles for what the head start lacks */
    size_t late_replays;
    size_t replays;
    size_t slow_replays;       /* the first ones, which run at a third of the clock */
    size_t held_replay;        /* the number of one whose filler draws another process interrupts */
    size_t calibrations;       /* after the first */
    bool clears_hide_vertices; /* of a scissored draw that follows one */
    long replay_ms;            /* by the real clock */
    size_t spell_replays; /* the machine runs at half speed in three of four spells of so many */
    double drift_ms;      /* what each replay takes longer than the one before */
    double cold_ms;       /* added to an unaltered replay that begins a pass */
    bool is_cold;
} gpu;

static const double floor_ms = 0.04;
static const double latency_ms = 0.3; /* of a drained pipeline */

static bool prepare(const struct captured_frame *frame, struct profile *profile,
                    enum timer_kind setting, struct error *error) {
    (void)setting;
    (void)error;
    profile->timer = (struct timer_calibration){gpu.timer, .test_draw_ms = 1, floor_ms, floor_ms};
    ARRAY_FOR_EACH (event, &frame->summary.events) {
        struct profile_event *entry = event->draw_number ? &profile->draws[event->draw_number - 1]
                                                         : ARRAY_PUSH(&profile->others);
        if (!entry) {
            return false;
        }
        entry->kind = event->kind;
        entry->cost.draw_count = event->draw_number != 0;
    }
    return true;
}

static bool change_timer(const struct captured_frame *frame, struct timer_calibration *timer,
                         enum timer_kind setting) {
    (void)frame;
    if (setting == TIMER_AUTO) {
        gpu.timer = TIMER_FINISH;
        timer->kind = TIMER_FINISH;
    }
    return setting == TIMER_AUTO;
}

static bool recalibrate(const struct captured_frame *frame, struct timer_calibration *timer,
                        enum timer_kind setting) {
    (void)frame;
    (void)timer;
    (void)setting;
    gpu.calibrations++;
    return true;
}

static struct replay_timer *start(const struct captured_frame *frame,
                                  const struct timer_calibration *calibration, size_t max_spans) {
    (void)frame;
    (void)calibration;
    (void)max_spans;
    return test_malloc(1);
}

static void finish(struct replay_timer *timer) {
    test_free(timer);
}

static double cost_of(const struct fake_event *event, struct planned_event planned) {
    unsigned mask = event->kind == FRAME_EVENT_DRAW ? planned.experiments : 0;
    if (planned.is_skipped || (mask & EXPERIMENT_BIT(EXPERIMENT_NO_DRAWS))) {
        return 0;
    }
    double pixel_ms =
        event->raster_ms +
        (mask & EXPERIMENT_BIT(EXPERIMENT_FLAT_SHADER) ? event->flat_ms : event->fragment_ms);
    if (mask & ALTER_TO_ONE_PRIMITIVE) {
        return event->call_ms;
    }
    double rest_ms =
        mask & EXPERIMENT_BIT(EXPERIMENT_NULL_VIEWPORT) ? event->hidden_vertex_ms : pixel_ms;
    double swapping_ms = mask & EXPERIMENT_BIT(EXPERIMENT_2X2) ? event->swapping_ms : 0;
    swapping_ms += mask & EXPERIMENT_BIT(EXPERIMENT_FLAT_SHADER) ? event->switching_ms : 0;
    rest_ms += mask & EXPERIMENT_BIT(EXPERIMENT_2X2) ? -event->waiting_ms : event->waiting_ms;
    return event->call_ms + event->vertex_ms + MAX_OF(rest_ms, swapping_ms);
}

static void time_plan(struct replay_timer *timer, const struct replay_plan *plan,
                      struct replay_result *result) {
    (void)timer;
    bool is_late = gpu.has_late_stamps && gpu.timer == TIMER_QUERY;
    gpu.spans_timed += plan->span_count;
    double slowing = ++gpu.replays <= gpu.slow_replays ? 3 : 1;
    slowing *= gpu.spell_replays && gpu.replays / gpu.spell_replays % 4 ? 2 : 1;
    double filler_ms = gpu.replays == gpu.held_replay ? 2 : slowing;
    result->filler_draw_ms = plan->head_start_ms > 0 ? filler_ms : 0;
    nanosleep(&(struct timespec){0, gpu.replay_ms * 1000000}, NULL);
    bool is_flat = plan->events[0].experiments & EXPERIMENT_BIT(EXPERIMENT_FLAT_SHADER);
    result->issue_ms = gpu.issue_ms * (is_flat ? 3 : 1);
    result->lead_ms = plan->head_start_ms;
    gpu.late_replays += result->issue_ms > plan->head_start_ms;
    size_t stamps = gpu.timer == TIMER_QUERY && plan->span_count ? plan->span_count + 1 : 0;
    result->between_ms =
        MAX_OF(result->issue_ms - plan->head_start_ms, 0) + floor_ms * (double)stamps;
    result->between_ms += gpu.drift_ms * (double)gpu.replays;
    result->between_ms += gpu.is_cold && !plan->events[0].experiments ? gpu.cold_ms : 0;
    gpu.is_cold = false;
    result->has_read_backs = gpu.read_back_ms > 0;
    result->read_backs_ms = plan->reads_back ? gpu.read_back_ms : 0;
    for (size_t span = 0; span < plan->span_count; span++) {
        result->spans[span] = (struct timed_span){floor_ms + (plan->drains ? latency_ms : 0)};
    }
    for (size_t i = 0; i < gpu.count; i++) {
        struct planned_event planned = plan->events[i];
        bool is_in_span = planned.span != REPLAY_NO_SPAN && !is_late;
        double ms = gpu.events[i].is_overlapped && !(plan->drains && is_in_span)
                        ? 0
                        : cost_of(&gpu.events[i], planned);
        if (gpu.stamps_hide_vertices && plan->span_count == gpu.count) {
            ms -= gpu.events[i].vertex_ms;
        }
        if (gpu.clears_hide_vertices && i > 0 && gpu.events[i - 1].kind == FRAME_EVENT_CLEAR &&
            (planned.experiments & EXPERIMENT_BIT(EXPERIMENT_NULL_VIEWPORT))) {
            ms = MAX_OF(ms - cost_of(&gpu.events[i - 1], plan->events[i - 1]), 0);
        }
        *(is_in_span ? &result->spans[planned.span].ms : &result->between_ms) += slowing * ms;
        result->effects[i] = (struct event_effects){
            .has_flat_shader = true,
            .has_tiny_textures = gpu.events[i].swapping_ms + gpu.events[i].waiting_ms > 0,
            .is_scissored = true};
    }
}

static size_t count_pixels(const struct captured_frame *frame,
                           const struct pixel_request *request) {
    for (size_t i = 0; i < frame->summary.draws.count; i++) {
        if (request->draws[i].is_wanted) {
            request->draws[i].pixels = gpu.events[frame->summary.draws.items[i]].covered;
        }
    }
    return frame->summary.draws.count;
}

static void set_events(enum timer_kind timer, const struct fake_event *events, size_t count) {
    memset(&gpu, 0, sizeof gpu);
    memcpy(gpu.events, events, count * sizeof *events);
    gpu.count = count;
    gpu.timer = timer;
}

static struct profile *take_profile(enum timer_kind setting) {
    static const struct replay_ops ops = {
        .prepare = prepare,
        .change_timer = change_timer,
        .recalibrate = recalibrate,
        .start = start,
        .time = time_plan,
        .finish = finish,
        .count_pixels = count_pixels,
    };
    static struct frame_event events[MAX_EVENTS];
    static size_t draws[MAX_EVENTS];
    size_t draw_count = 0;
    for (size_t i = 0; i < gpu.count; i++) {
        events[i] = (struct frame_event){gpu.events[i].kind, .triangles = gpu.events[i].triangles};
        if (events[i].kind == FRAME_EVENT_DRAW) {
            draws[draw_count++] = i;
            events[i].draw_number = draw_count;
        }
    }
    const struct captured_frame frame = {.summary.events = {.items = events, .count = gpu.count},
                                         .summary.draws = {.items = draws, .count = draw_count}};
    struct profile *profile = profile_create(1, draw_count);
    struct passes *passes =
        passes_create(&ops, &frame, profile, setting,
                      gpu.wants_only_totals ? PROFILE_TOTALS : PROFILE_TIMES, &(struct error){0});
    while (!profile->is_complete) {
        gpu.is_cold = true;
        passes_run_next(passes);
    }
    passes_destroy(passes);
    assert_true(profile_rank(profile, STATE_CRITERIA));
    return profile;
}

static void check_totals(const struct profile *profile, const double *wanted) {
    double sum_ms = 0;
    for (enum total part = 0; part < TOTAL_COUNT; part++) {
        assert_near(profile->totals.parts[part].ms, wanted[part]);
        sum_ms += wanted[part];
    }
    assert_near(profile->frame_ms, sum_ms);
}

TEST(cheap_draws_are_pooled_and_their_cost_is_not_vertex_load) {
    static struct fake_event events[MAX_EVENTS];
    for (size_t i = 0; i < MAX_EVENTS; i++) {
        events[i] = (struct fake_event){.triangles = 2, .call_ms = 0.004};
    }
    events[3216].fragment_ms = 1;
    for (enum timer_kind timer = TIMER_QUERY; timer <= TIMER_FINISH; timer++) {
        set_events(timer, events, MAX_EVENTS);
        struct profile *profile = take_profile(TIMER_AUTO);
        double wanted[TOTAL_COUNT] = {[TOTAL_FRAGMENT] = 1};
        wanted[timer == TIMER_FINISH ? TOTAL_DRIVER : TOTAL_COMMANDS] = 20;
        check_totals(profile, wanted);
        assert_int_equal(profile->ranking[0], 3217);
        assert_int_equal(profile->draws[3216].bound, UNIT_FRAGMENT);
        assert_near(profile->draws[3216].cost.ms, 1.004);
        assert_near(profile->draws[100].cost.ms, 0.004);
        assert_near(profile->draws[100].cost.units[UNIT_VERTEX], 0);
        assert_in_range(gpu.spans_timed, 1, MAX_EVENTS);
        profile_destroy(profile);
    }
}

TEST(the_rest_of_a_frame_does_not_drown_a_draw_of_a_few_percent) {
    static struct fake_event events[MAX_EVENTS];
    for (size_t i = 0; i < MAX_EVENTS; i++) {
        events[i] = (struct fake_event){.triangles = 2, .call_ms = 0.004, .flat_ms = 0.0002};
    }
    events[3216].fragment_ms = 0.6;
    set_events(TIMER_FINISH, events, MAX_EVENTS);
    struct profile *profile = take_profile(TIMER_AUTO);
    assert_int_equal(profile->draws[3216].bound, UNIT_FRAGMENT);
    assert_float_equal(profile->draws[3216].cost.units[UNIT_FRAGMENT], 0.6, 0.001);
    profile_destroy(profile);
}

TEST(dispatches_and_transfers_rank_with_the_draws) {
    const struct fake_event events[] = {
        {FRAME_EVENT_CLEAR, .call_ms = 1},
        {FRAME_EVENT_DISPATCH, .call_ms = 9},
        {FRAME_EVENT_DRAW, 2, .fragment_ms = 4},
        {FRAME_EVENT_BLIT, .call_ms = 6},
    };
    set_events(TIMER_FINISH, events, COUNT_OF(events));
    gpu.read_back_ms = 2;
    struct profile *profile = take_profile(TIMER_AUTO);
    check_totals(profile, (double[TOTAL_COUNT]){
                              [TOTAL_FRAGMENT] = 4, [TOTAL_COMPUTE] = 9, [TOTAL_TRANSFER] = 9});
    assert_near(profile->between_ms, 2);
    const enum total bounds[] = {TOTAL_COMPUTE, TOTAL_TRANSFER, TOTAL_FRAGMENT, TOTAL_TRANSFER};
    for (size_t rank = 0; rank < COUNT_OF(bounds); rank++) {
        assert_int_equal(profile_bound_of(profile_entry(profile, profile->ranking[rank])),
                         bounds[rank]);
        assert_int_equal(profile_nearest_draw(profile, profile->ranking[rank]), 1);
    }
    assert_int_equal(profile->draws[0].bucket, 1);
    profile_destroy(profile);
}

TEST(setting_up_tiny_triangles_is_vertex_work) {
    const struct fake_event events[] = {
        {FRAME_EVENT_DRAW, 10000, 5000, .vertex_ms = 2, .raster_ms = 6},
        {FRAME_EVENT_DRAW, 10000, 9000000, .vertex_ms = 2, .raster_ms = 5},
    };
    set_events(TIMER_FINISH, events, COUNT_OF(events));
    struct profile *profile = take_profile(TIMER_AUTO);
    check_totals(profile, (double[TOTAL_COUNT]){[TOTAL_VERTEX] = 10, [TOTAL_RASTER] = 5});
    assert_int_equal(profile->draws[0].bound, UNIT_VERTEX);
    assert_int_equal(profile->draws[1].bound, UNIT_RASTER);
    profile_destroy(profile);
}

TEST(setting_up_middling_triangles_is_partly_vertex_work) {
    static struct fake_event events[201] = {{FRAME_EVENT_DRAW, 1000, 10000, .raster_ms = 8}};
    for (size_t i = 1; i < COUNT_OF(events); i++) {
        events[i] = (struct fake_event){FRAME_EVENT_DRAW, 100, 700, .raster_ms = 0.02};
    }
    set_events(TIMER_QUERY, events, COUNT_OF(events));
    struct profile *profile = take_profile(TIMER_AUTO);
    check_totals(profile, (double[TOTAL_COUNT]){[TOTAL_VERTEX] = 4 + 3, [TOTAL_RASTER] = 4 + 1});
    profile_destroy(profile);
}

static void check_draws_add_up(const struct profile *profile, const double *wanted) {
    for (enum unit unit = 0; unit < UNIT_COUNT; unit++) {
        double draws_ms = 0;
        double buckets_ms = 0;
        for (size_t i = 0; i < profile->draw_count; i++) {
            draws_ms += profile->draws[i].cost.units[unit];
        }
        ARRAY_FOR_EACH (bucket, &profile->buckets) {
            buckets_ms += bucket->cost.units[unit];
        }
        assert_true(__builtin_fabs(draws_ms - wanted[unit]) < profile->frame_ms / 200);
        assert_near(buckets_ms, draws_ms);
    }
}

TEST(a_draw_that_an_ablation_slows_takes_nothing_from_the_others) {
    const struct fake_event events[] = {
        {FRAME_EVENT_DRAW, 2, .raster_ms = 1, .fragment_ms = 6},
        {FRAME_EVENT_DRAW, 2, .raster_ms = 10, .flat_ms = 4},
        {FRAME_EVENT_DRAW, 50, .vertex_ms = 2, .hidden_vertex_ms = 3},
    };
    const double wanted[TOTAL_COUNT] = {2, 6, 0, 11};
    for (enum timer_kind timer = TIMER_QUERY; timer <= TIMER_FINISH; timer++) {
        for (int only_totals = 0; only_totals < 2; only_totals++) {
            set_events(timer, events, COUNT_OF(events));
            gpu.wants_only_totals = only_totals;
            struct profile *profile = take_profile(TIMER_AUTO);
            check_totals(profile, wanted);
            assert_near(profile->totals.parts[TOTAL_FRAGMENT].margin_ms, 0);
            if (!only_totals) {
                check_draws_add_up(profile, wanted);
            }
            profile_destroy(profile);
        }
    }
}

TEST(pixels_that_hide_behind_the_swapping_of_textures_are_no_texture_work) {
    const struct fake_event quad = {FRAME_EVENT_DRAW, 2, .raster_ms = 2, .swapping_ms = 3};
    set_events(TIMER_FINISH, &quad, 1);
    struct profile *profile = take_profile(TIMER_AUTO);
    check_totals(profile, (double[TOTAL_COUNT]){[TOTAL_RASTER] = 2});
    profile_destroy(profile);
}

TEST(the_margins_cover_raster_work_that_hides_behind_changes_of_program) {
    static struct fake_event events[100];
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        events[i] =
            (struct fake_event){FRAME_EVENT_DRAW, 2, .raster_ms = 0.05, .switching_ms = 0.02};
    }
    set_events(TIMER_QUERY, events, COUNT_OF(events));
    struct profile *profile = take_profile(TIMER_AUTO);
    const struct estimate *parts = profile->totals.parts;
    assert_near(parts[TOTAL_FRAGMENT].ms - parts[TOTAL_FRAGMENT].margin_ms, 0);
    assert_near(parts[TOTAL_RASTER].ms + parts[TOTAL_RASTER].margin_ms, 5);
    profile_destroy(profile);
}

TEST(waiting_for_the_pass_that_renders_a_texture_is_no_texture_work) {
    const struct fake_event quad = {FRAME_EVENT_DRAW, 2, .raster_ms = 3, .waiting_ms = 1};
    set_events(TIMER_QUERY, &quad, 1);
    struct profile *profile = take_profile(TIMER_AUTO);
    check_totals(profile, (double[TOTAL_COUNT]){[TOTAL_RASTER] = 3, [TOTAL_COMMANDS] = 1});
    profile_destroy(profile);
}

TEST(a_short_frame_keeps_its_shares_while_the_machine_changes_speed) {
    const struct fake_event quad = {FRAME_EVENT_DRAW, 2, .raster_ms = 0.5, .fragment_ms = 0.5};
    size_t right = 0;
    for (size_t spell = 1; spell <= 100; spell++) {
        set_events(TIMER_FINISH, &quad, 1);
        gpu.spell_replays = spell;
        struct profile *profile = take_profile(TIMER_AUTO);
        const struct estimate *parts = profile->totals.parts;
        right += __builtin_fabs(parts[TOTAL_FRAGMENT].ms - parts[TOTAL_RASTER].ms) < 0.01;
        profile_destroy(profile);
    }
    /* A few lengths of spell keep step with the replays. */
    assert_in_range(right, 95, 100);
}

TEST(the_totals_alone_find_the_costly_draws_without_timing_each_draw) {
    static struct fake_event events[MAX_EVENTS];
    for (size_t i = 0; i < MAX_EVENTS; i++) {
        events[i] = (struct fake_event){.triangles = 2, .call_ms = 0.02};
    }
    events[700].fragment_ms = 6;
    events[701].raster_ms = 10;
    events[701].flat_ms = 4;
    set_events(TIMER_FINISH, events, MAX_EVENTS);
    gpu.wants_only_totals = true;
    struct profile *profile = take_profile(TIMER_AUTO);
    check_totals(profile, (double[TOTAL_COUNT]){0, 6, 0, 10, [TOTAL_DRIVER] = 100});
    assert_in_range(gpu.spans_timed, 1, MAX_EVENTS / 10);
    profile_destroy(profile);
}

TEST(cheap_draws_share_the_work_that_their_own_readings_miss) {
    static struct fake_event events[400];
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        events[i] = (struct fake_event){.triangles = 50, .call_ms = 0.01, .vertex_ms = 0.02};
        *(i % 2 ? &events[i].fragment_ms : &events[i].raster_ms) = 0.03;
    }
    set_events(TIMER_QUERY, events, COUNT_OF(events));
    gpu.stamps_hide_vertices = true;
    struct profile *profile = take_profile(TIMER_AUTO);
    const double wanted[TOTAL_COUNT] = {8, 6, 0, 6, [TOTAL_COMMANDS] = 4};
    check_totals(profile, wanted);
    check_draws_add_up(profile, wanted);
    const double *units = profile->draws[1].cost.units;
    assert_true(units[UNIT_FRAGMENT] > 10 * units[UNIT_RASTER]);
    profile_destroy(profile);
}

TEST(a_long_frame_gets_a_head_start_for_every_kind_of_replay_at_the_first_try) {
    static struct fake_event events[MAX_EVENTS];
    for (size_t i = 0; i < MAX_EVENTS; i++) {
        events[i] = (struct fake_event){.triangles = 2, .call_ms = 0.004, .raster_ms = 0.001};
    }
    set_events(TIMER_QUERY, events, MAX_EVENTS);
    gpu.issue_ms = 60;
    struct profile *profile = take_profile(TIMER_AUTO);
    check_totals(profile, (double[TOTAL_COUNT]){[TOTAL_RASTER] = 5, [TOTAL_COMMANDS] = 20});
    /* The very first replay, and the one that only tries the flat shader. */
    assert_int_equal(gpu.late_replays, 2);
    profile_destroy(profile);
}

TEST(only_a_draw_that_its_neighbour_hides_says_what_it_costs_alone) {
    const struct fake_event events[] = {
        {FRAME_EVENT_DRAW, 2, .fragment_ms = 5},
        {FRAME_EVENT_DRAW, 2, .fragment_ms = 3, .is_overlapped = true},
        {FRAME_EVENT_DRAW, 2, .fragment_ms = 0.01},
        {FRAME_EVENT_DRAW, 2, .fragment_ms = 2},
    };
    set_events(TIMER_QUERY, events, COUNT_OF(events));
    struct profile *profile = take_profile(TIMER_AUTO);
    assert_true(profile->draws[1].cost.ms < 0.1);
    assert_near(profile->draws[1].alone_ms, 3);
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        assert_int_equal(number_known(profile->draws[i].alone_ms), i == 1);
    }
    assert_false(profile->has_changed_timer);
    profile_destroy(profile);
}

TEST(a_timer_that_misses_the_frame_is_changed_unless_it_was_chosen) {
    const struct fake_event events[] = {{FRAME_EVENT_DRAW, 2, .fragment_ms = 28}};
    for (enum timer_kind setting = TIMER_AUTO; setting <= TIMER_QUERY; setting++) {
        set_events(TIMER_QUERY, events, COUNT_OF(events));
        gpu.has_late_stamps = true;
        struct profile *profile = take_profile(setting);
        assert_int_equal(profile->has_changed_timer, setting == TIMER_AUTO);
        assert_int_equal(profile->timer.kind, setting == TIMER_AUTO ? TIMER_FINISH : TIMER_QUERY);
        assert_near(profile->draws[0].cost.ms, setting == TIMER_AUTO ? 28 : 0);
        profile_destroy(profile);
    }
}

static const struct fake_event clear_and_mesh[] = {
    {FRAME_EVENT_CLEAR, .call_ms = 6},
    {FRAME_EVENT_DRAW, 5000, 9000000, .vertex_ms = 5, .raster_ms = 1, .fragment_ms = 2},
};
static const double clear_and_mesh_totals[TOTAL_COUNT] = {5, 2, 0, 1, [TOTAL_TRANSFER] = 6};

static void set_clear_and_mesh(void) {
    set_events(TIMER_QUERY, clear_and_mesh, COUNT_OF(clear_and_mesh));
    gpu.issue_ms = 1;
}

TEST(a_clear_does_not_turn_the_vertex_work_after_it_into_raster_work) {
    set_clear_and_mesh();
    gpu.clears_hide_vertices = true;
    struct profile *profile = take_profile(TIMER_AUTO);
    check_totals(profile, clear_and_mesh_totals);
    assert_int_equal(profile->draws[0].bound, UNIT_VERTEX);
    profile_destroy(profile);
}

TEST(a_profile_holds_no_reading_from_before_the_gpu_raised_its_clock) {
    set_clear_and_mesh();
    profile_destroy(take_profile(TIMER_AUTO));
    const size_t replays = gpu.replays;
    for (size_t slow = 2; slow + 2 <= replays; slow++) {
        set_clear_and_mesh();
        gpu.slow_replays = slow;
        struct profile *profile = take_profile(TIMER_AUTO);
        check_totals(profile, clear_and_mesh_totals);
        assert_near(profile->totals.whole.margin_ms, 0);
        assert_int_equal(gpu.calibrations, 1);
        profile_destroy(profile);
    }
}

TEST(a_slow_replay_in_each_round_is_no_texture_work_of_a_very_short_frame) {
    static const struct fake_event sprite[] = {
        {FRAME_EVENT_DRAW, 2, 1000, .raster_ms = 0.1, .swapping_ms = 1e-9}};
    set_events(TIMER_QUERY, sprite, COUNT_OF(sprite));
    gpu.cold_ms = 0.03;
    struct profile *profile = take_profile(TIMER_AUTO);
    assert_true(profile->totals.parts[TOTAL_RASTER].ms > 0.05);
    assert_float_equal(profile->totals.parts[TOTAL_TEXTURE].ms, 0, 0.001);
    profile_destroy(profile);
}

TEST(one_interrupted_head_start_is_no_change_of_speed) {
    set_clear_and_mesh();
    gpu.held_replay = 20;
    profile_destroy(take_profile(TIMER_AUTO));
    assert_true(gpu.replays > gpu.held_replay);
    assert_int_equal(gpu.calibrations, 0);
}

TEST(a_profile_that_is_out_of_time_takes_a_third_round_only_if_two_disagree) {
    for (int drifts = 0; drifts < 2; drifts++) {
        set_clear_and_mesh();
        gpu.replay_ms = 40;
        gpu.drift_ms = drifts ? 0.02 : 0;
        struct profile *profile = take_profile(TIMER_AUTO);
        assert_int_equal(profile->rounds, drifts ? 3 : 2);
        profile_destroy(profile);
    }
}
