/* `diagnose`, on a model of an app and its GPU. */
#include "profiler/live/diagnosis.h"
#include "base/array.h"
#include "base/number.h"
#include "tests/unit/unit.h"

#include <stdlib.h>
#include <string.h>

struct fake_app {
    double gpu_ms[TOTAL_COUNT];
    double app_ms;
    double calls_ms;
    double uploads_ms;
    double sleep_ms;
    double worker_ms;     /* which the presenting thread waits for */
    bool has_busy_thread; /* which it does not */
    double idle_ms;
    double present_ms;
    double draws;

    double limiter_ms; /* the frame time that it waits for */
    bool limiter_spins;
    double refresh_ms; /* of the display; 0 for none */
    bool vsync_is_forced;

    bool is_serial;      /* the GPU starts only at the present */
    bool spins_in_calls; /* once the GPU is behind */
    bool queues_frames;  /* without end */
    double queue_ms;     /* or until it holds this much, and then empties in one stall */
    bool is_software;    /* vertices are shaded in the calls */
    double foreign_gpu_ms;
    double experiment_ms; /* that the calls of each experiment take */
    double preempted_ms;  /* of its own work, which a thread that has just slept is spared */

    bool refuses_capture;
    double replayed_draws; /* 0 for as many as ever */
    double replay_margin_ms;
    size_t spared_draws;
};

static double gpu_ms(const struct fake_app *app, unsigned mask) {
    const double *parts = app->gpu_ms;
    double ms = parts[TOTAL_COMPUTE] + parts[TOTAL_TRANSFER] + parts[TOTAL_COMMANDS];
    if (mask & (EXPERIMENT_BIT(EXPERIMENT_NO_DRAWS) | ALTER_TO_ONE_PRIMITIVE)) {
        return ms;
    }
    double pixel_ms = parts[TOTAL_RASTER] + parts[TOTAL_UNATTRIBUTED] +
                      (mask & EXPERIMENT_BIT(EXPERIMENT_2X2) ? 0 : parts[TOTAL_TEXTURE]) +
                      (mask & EXPERIMENT_BIT(EXPERIMENT_FLAT_SHADER) ? 0 : parts[TOTAL_FRAGMENT]);
    return ms + (app->is_software ? 0 : parts[TOTAL_VERTEX]) +
           (mask & EXPERIMENT_BIT(EXPERIMENT_NULL_VIEWPORT) ? 0 : pixel_ms);
}

struct machine {
    double backlog_ms;
    bool was_drained;
};

static double sum_of_parts(const double *ms) {
    double sum_ms = 0;
    for (enum frame_part part = 0; part < PART_COUNT; part++) {
        sum_ms += ms[part];
    }
    return sum_ms;
}

static void wait_for_gpu(const struct fake_app *app, struct trial trial, struct machine *machine,
                         double *ms) {
    double work_ms = gpu_ms(app, trial.type.experiments) + app->foreign_gpu_ms;
    double hidden_ms = app->is_serial ? 0 : sum_of_parts(ms) + trial.delay_ms;
    double behind_ms = MAX_OF(work_ms - hidden_ms, 0);
    if (trial.type.drains) {
        ms[WATCHED_DRAIN] = ms[WATCHED_GPU_WAIT] = machine->backlog_ms + work_ms;
        machine->backlog_ms = 0;
    } else if (app->queues_frames || (app->spins_in_calls && machine->was_drained)) {
        machine->backlog_ms += behind_ms;
        if (app->queue_ms > 0 && machine->backlog_ms > app->queue_ms) {
            ms[WATCHED_DRIVER] += machine->backlog_ms;
            machine->backlog_ms = 0;
        }
    } else {
        ms[app->spins_in_calls ? WATCHED_DRIVER : WATCHED_PRESENT] += behind_ms;
    }
    machine->was_drained = trial.type.drains;
}

static struct watched_frame run_frame(const struct fake_app *app, struct trial trial,
                                      struct machine *machine) {
    const unsigned unsynced = EXPERIMENT_BIT(EXPERIMENT_NO_VSYNC);
    unsigned mask = trial.type.experiments;
    struct watched_frame frame = {0};
    double *ms = frame.of;
    ms[WATCHED_APP] = app->app_ms + (trial.delay_ms > 0 ? 0 : app->preempted_ms);
    ms[WATCHED_UPLOADS] = app->uploads_ms;
    ms[WATCHED_DRIVER] = app->calls_ms + app->uploads_ms +
                         __builtin_popcount(mask & ~unsynced) * app->experiment_ms +
                         (app->is_software ? app->gpu_ms[TOTAL_VERTEX] : 0);
    ms[WATCHED_DISPATCHES] = app->gpu_ms[TOTAL_COMPUTE] > 0 ? 0.01 : 0;
    ms[WATCHED_BLOCKED] = app->sleep_ms + app->worker_ms;
    ms[WATCHED_PRESENT] = app->present_ms;
    ms[WATCHED_IDLE] = app->idle_ms;
    wait_for_gpu(app, trial, machine, ms);
    ms[app->limiter_spins ? WATCHED_APP : WATCHED_BLOCKED] +=
        MAX_OF(app->limiter_ms - sum_of_parts(ms) - trial.delay_ms, 0);
    if (app->refresh_ms > 0 && (app->vsync_is_forced || !(mask & unsynced))) {
        double due_ms = sum_of_parts(ms) + trial.delay_ms;
        ms[WATCHED_PRESENT] += number_ceil(due_ms / app->refresh_ms) * app->refresh_ms - due_ms;
    }
    ms[WATCHED_ELAPSED] = sum_of_parts(ms) + trial.delay_ms;
    /* The frame's clock takes out the overlap that a drain has cost. */
    double overlap_ms = MIN_OF(ms[WATCHED_DRAIN], ms[WATCHED_APP] + ms[WATCHED_DRIVER]);
    ms[WATCHED_GPU_WAIT] -= app->is_serial ? 0 : overlap_ms;
    ms[WATCHED_BUSY] = sum_of_parts(ms) - app->idle_ms;
    ms[WATCHED_WORKERS] = app->worker_ms + (app->has_busy_thread ? ms[WATCHED_ELAPSED] : 0);
    ms[WATCHED_DRAWS] = app->draws;
    return frame;
}

static struct refused_draws refused_draws_of(const struct fake_app *app) {
    bool has_binary = app->gpu_ms[TOTAL_UNATTRIBUTED] > 0;
    return (struct refused_draws){has_binary, has_binary ? VARIANT_UNKNOWN_BINARY : 0};
}

/* Its second draw has all of the fragment work. */
static void replay(const struct fake_app *app, struct diagnosis *diagnosis) {
    struct profile *profile =
        profile_create(1, (size_t)(app->replayed_draws ? app->replayed_draws : app->draws));
    struct profile_label *program = profile_add_label(profile, LABEL_PROGRAM);
    text_format(program->name, sizeof program->name, "program 7");
    profile->draws[1].labels[LABEL_PROGRAM] = program;
    profile->draws[1].cost.units[UNIT_FRAGMENT] = app->gpu_ms[TOTAL_FRAGMENT];
    program->cost = profile->draws[1].cost;
    profile->timer.kind = app->is_software ? TIMER_FINISH : TIMER_QUERY;
    profile->totals = (struct totals){.refused = refused_draws_of(app)};
    for (enum total part = 0; part < TOTAL_COUNT; part++) {
        double ms = part == TOTAL_DRIVER && app->is_software ? app->calls_ms : app->gpu_ms[part];
        profile->totals.parts[part] = (struct estimate){ms, app->replay_margin_ms};
        profile->totals.whole.ms += ms;
    }
    diagnosis_add_replay(diagnosis, profile, &(struct frame_summary){0});
    profile_destroy(profile);
}

static struct verdict diagnose(struct fake_app app) {
    app.draws = app.draws ? app.draws : 500;
    struct diagnosis *diagnosis = diagnosis_create(app.refresh_ms > 0 || app.present_ms > 0, 1);
    struct machine machine = {0};
    double progress = 0;
    while (diagnosis_stage(diagnosis) != STAGE_DONE) {
        if (diagnosis_stage(diagnosis) != STAGE_REPLAY) {
            struct watched_frame frame = run_frame(&app, diagnosis_trial(diagnosis), &machine);
            diagnosis_add_frame(diagnosis, &frame, NULL,
                                (struct unaltered_draws){app.spared_draws, refused_draws_of(&app)});
        } else if (app.refuses_capture) {
            diagnosis_forgo_replay(diagnosis, "it is too large");
        } else {
            replay(&app, diagnosis);
        }
        assert_true(diagnosis_progress(diagnosis) >= progress);
        progress = diagnosis_progress(diagnosis);
    }
    struct verdict verdict;
    diagnosis_conclude(diagnosis, &verdict);
    free(diagnosis);
    double sum_ms = 0;
    for (enum cost cost = 0; cost < COST_COUNT; cost++) {
        assert_true(verdict.judgement.parts[cost].ms > -1e-9);
        sum_ms += verdict.judgement.parts[cost].ms;
    }
    assert_near(sum_ms, verdict.judgement.frame_ms);
    return verdict;
}

#define DIAGNOSE(...) diagnose((struct fake_app){__VA_ARGS__})
#define assert_limit(verdict, expected)                                                            \
    assert_string_equal(limit_words[(verdict).judgement.limit].name, expected)
#define assert_part(verdict, cost, expected_ms)                                                    \
    assert_float_equal((verdict).judgement.parts[cost].ms, expected_ms, 0.2)
#define assert_says(text, part) assert_non_null(strstr(text, part))

TEST(the_largest_kind_of_gpu_work_is_named_however_the_app_comes_to_wait_for_it) {
    const struct fake_app ways[] = {
        {.is_serial = true},     {.present_ms = 1},  {.spins_in_calls = true},
        {.queues_frames = true}, {.refresh_ms = 16}, {.is_software = true},
    };
    for (size_t way = 0; way < COUNT_OF(ways); way++) {
        for (enum total kind = 0; kind <= TOTAL_TRANSFER; kind++) {
            struct fake_app app = ways[way];
            app.app_ms = app.calls_ms = 1;
            for (enum total part = 0; part <= TOTAL_TRANSFER; part++) {
                app.gpu_ms[part] = part == kind ? 16 : 1;
            }
            struct verdict verdict = diagnose(app);
            assert_limit(verdict, total_names[kind]);
            assert_part(verdict, COST_CALLS, 1);
            assert_int_equal(verdict.judgement.peer, COST_NONE);
            assert_int_equal(verdict.trials[ABLATION_FLAT].frames, 0);
        }
    }
}

TEST(the_watch_does_not_queue_up_many_slow_frames) {
    assert_int_equal(
        DIAGNOSE({0, 70}, .calls_ms = 0.1, .queues_frames = true).evidence.watch.frames, 16);
}

TEST(the_one_stall_of_a_deep_queue_is_no_hitch) {
    struct verdict verdict =
        DIAGNOSE({0, 10}, .calls_ms = 0.1, .queues_frames = true, .queue_ms = 500);
    assert_limit(verdict, "fragment");
    assert_float_equal(verdict.judgement.frame_ms, 10, 0.2);
}

TEST(the_parts_hold_only_the_gpu_time_that_the_cpu_waits_for) {
    struct verdict verdict = DIAGNOSE({2, 8}, .app_ms = 6, .calls_ms = 2);
    assert_limit(verdict, "fragment");
    assert_part(verdict, COST_APP, 6);
    assert_part(verdict, COST_VERTEX, 0.4);
    assert_part(verdict, COST_FRAGMENT, 1.6);
    assert_near(verdict.judgement.gpu_ms, 10);
}

TEST(a_gpu_that_the_cpu_hides_is_no_limit_until_it_draws_level) {
    struct verdict hidden = DIAGNOSE({0, 7}, .app_ms = 6, .calls_ms = 4);
    assert_limit(hidden, "cpu");
    assert_int_equal(hidden.judgement.peer, COST_NONE);
    struct verdict level = DIAGNOSE({0, 9}, .app_ms = 9, .calls_ms = 1);
    assert_limit(level, "cpu");
    assert_int_equal(level.judgement.peer, COST_FRAGMENT);
}

TEST(the_gpu_is_weighed_as_a_whole_against_the_cpu) {
    assert_limit(DIAGNOSE({4, 5, 4, 4}, .app_ms = 8, .is_serial = true), "fragment");
}

TEST(a_close_second_is_named) {
    assert_says(DIAGNOSE({1, 8.5, 1, 8}).explanation, "It is not alone: writing pixels, 8.00 ms.");
    assert_null(strstr(DIAGNOSE({1, 8.5, 1, 4}).explanation, "not alone"));
}

TEST(time_in_the_driver_is_told_from_uploads_and_from_a_copying_present) {
    assert_int_equal(DIAGNOSE({1}, .calls_ms = 9, .uploads_ms = 2).judgement.leader, COST_CALLS);
    assert_limit(DIAGNOSE({1}, .calls_ms = 2, .uploads_ms = 9), "transfer");
    struct verdict copying = DIAGNOSE({1}, .calls_ms = 2, .present_ms = 9);
    assert_limit(copying, "driver");
    assert_int_equal(copying.judgement.leader, COST_PRESENT);
    assert_limit(DIAGNOSE(.gpu_ms[TOTAL_COMMANDS] = 9, .calls_ms = 2), "driver");
}

TEST(an_app_that_keeps_up_is_capped_by_vsync_even_if_that_cannot_be_turned_off) {
    for (int is_forced = 0; is_forced <= 1; is_forced++) {
        struct verdict verdict =
            DIAGNOSE({0, 3}, .app_ms = 1, .refresh_ms = 16, .vsync_is_forced = is_forced);
        assert_limit(verdict, "vsync");
        assert_int_equal(verdict.judgement.next, COST_FRAGMENT);
        assert_part(verdict, COST_VSYNC, 12);
    }
}

TEST(a_present_that_absorbs_a_delay_faster_than_any_display_is_no_vsync) {
    assert_limit(DIAGNOSE(.app_ms = 0.2, .refresh_ms = 1.5, .vsync_is_forced = true), "driver");
}

TEST(an_app_that_misses_a_refresh_is_limited_by_its_work) {
    for (int is_forced = 0; is_forced <= 1; is_forced++) {
        struct verdict verdict =
            DIAGNOSE({0, 2}, .app_ms = 17, .refresh_ms = 16, .vsync_is_forced = is_forced);
        assert_limit(verdict, "cpu");
        assert_says(verdict.explanation, "misses a refresh");
    }
}

TEST(a_limiter_is_found_and_measured_whether_it_sleeps_or_spins) {
    for (int spins = 0; spins <= 1; spins++) {
        struct verdict verdict =
            DIAGNOSE({0, 1}, .app_ms = 4, .limiter_ms = 33, .limiter_spins = spins);
        assert_limit(verdict, "limiter");
        assert_part(verdict, COST_LIMITER, 29);
        assert_part(verdict, COST_APP, 4);
    }
    struct verdict hidden = DIAGNOSE({0, 9}, .app_ms = 4, .limiter_ms = 33);
    assert_int_equal(hidden.judgement.next, COST_FRAGMENT);
    assert_int_equal(hidden.remedy_count, 1);
    assert_float_equal(hidden.remedies[0].saving_ms, 24, 0.5);
}

TEST(a_wait_that_does_not_shrink_is_no_limiter) {
    struct verdict verdict = DIAGNOSE({0, 3}, .app_ms = 1, .sleep_ms = 20);
    assert_limit(verdict, "blocked");
    assert_null(strstr(verdict.advice, "frame limit"));
}

TEST(a_wait_is_cpu_work_only_if_the_busy_thread_works_for_the_frame) {
    assert_limit(DIAGNOSE(.app_ms = 1, .worker_ms = 20), "cpu");
    assert_limit(DIAGNOSE(.app_ms = 1, .worker_ms = 8, .sleep_ms = 12), "unknown");
    assert_limit(DIAGNOSE(.app_ms = 1, .sleep_ms = 20, .has_busy_thread = true), "blocked");
    assert_limit(DIAGNOSE(.app_ms = 1, .limiter_ms = 20, .has_busy_thread = true), "limiter");
}

TEST(time_in_the_run_queue_behind_a_software_renderer_is_a_wait_for_it) {
    struct frame_duration time = {20, 20, .parts = {true, {[PART_APP] = 20}}, .thread_cpu_ms = 5,
                                  .process_cpu_ms = 25};
    struct watched_frame frame = watch_frame(&time, NULL, 1);
    struct evidence evidence = {
        watch_sum_up((struct watched_frame[]){frame, frame, frame}, 3, HITCH_COUNTED),
        {{{18}, {[TOTAL_FRAGMENT] = {18}}}, true, 1}};
    struct judgement judgement = judge(&evidence);
    assert_int_equal(judgement.limit, LIMIT_FRAGMENT);
    assert_near(judgement.parts[COST_APP].ms, 8);
}

TEST(a_preemption_that_the_delay_happens_to_avoid_is_no_cap) {
    assert_limit(DIAGNOSE({0, 6}, .app_ms = 10, .preempted_ms = 4), "cpu");
    assert_limit(DIAGNOSE({0, 0, 0, 28}, .app_ms = 0.1, .preempted_ms = 2), "raster");
}

TEST(an_idle_app_is_judged_by_its_busy_time) {
    struct verdict verdict = DIAGNOSE({0, 1}, .app_ms = 9, .idle_ms = 990);
    assert_limit(verdict, "cpu");
    assert_near(verdict.judgement.busy_ms, 9);
    assert_says(verdict.explanation, "idle for 99% of the time");
}

TEST(a_shader_that_cannot_be_swapped_allows_a_verdict_only_where_it_cannot_matter) {
    for (int is_live = 0; is_live <= 1; is_live++) {
        struct verdict verdict =
            DIAGNOSE({1, 1, 1, 3, [TOTAL_UNATTRIBUTED] = 12}, .refuses_capture = is_live);
        assert_limit(verdict, "unknown");
        assert_int_equal(verdict.judgement.doubt, DOUBT_NOT_APPLIED);
        assert_says(verdict.text, "unknown part of the GPU");
        assert_says(verdict.advice, "program_binaries=recompile");
        assert_limit(DIAGNOSE({6, 4, [TOTAL_UNATTRIBUTED] = 4}, .refuses_capture = is_live),
                     "unknown");
        assert_limit(DIAGNOSE({12, 1, [TOTAL_UNATTRIBUTED] = 4}, .refuses_capture = is_live),
                     "vertex");
    }
}

TEST(waits_that_the_replay_does_not_explain_give_no_verdict) {
    struct verdict verdict = DIAGNOSE({0, 2}, .app_ms = 1, .foreign_gpu_ms = 20, .present_ms = 0.1);
    assert_limit(verdict, "unknown");
    assert_int_equal(verdict.judgement.doubt, DOUBT_UNEXPLAINED);
}

TEST(a_replay_of_another_scene_gives_no_verdict) {
    assert_int_equal(DIAGNOSE({0, 9}, .replayed_draws = 20).judgement.doubt, DOUBT_SCENE_CHANGED);
    assert_limit(DIAGNOSE({0, 9}, .replayed_draws = 450), "fragment");
}

TEST(noisy_replays_are_repeated_and_give_no_verdict_if_that_does_not_help) {
    struct verdict repeated = DIAGNOSE({5, 10}, .replay_margin_ms = 8);
    assert_limit(repeated, "fragment");
    assert_near(repeated.evidence.gpu.totals.parts[TOTAL_FRAGMENT].margin_ms, 8 / 1.7320508);
    assert_int_equal(DIAGNOSE({5, 10}, .replay_margin_ms = 12).judgement.doubt, DOUBT_UNSTEADY);
    assert_int_equal(DIAGNOSE({0, 10}, .replay_margin_ms = 30).judgement.doubt, DOUBT_UNSTEADY);
}

TEST(too_few_frames_give_no_verdict) {
    struct diagnosis *diagnosis = diagnosis_create(false, 0);
    struct verdict verdict;
    diagnosis_conclude(diagnosis, &verdict);
    free(diagnosis);
    assert_int_equal(verdict.judgement.doubt, DOUBT_FEW_FRAMES);
    assert_false(verdict.is_fast);
}

TEST(without_a_capture_experiments_divide_the_gpu_time_and_their_own_calls_do_not_count) {
    struct verdict verdict = DIAGNOSE({8, 2, 1, 1, 0, 3}, .calls_ms = 2, .is_serial = true,
                                      .experiment_ms = 1, .refuses_capture = true);
    assert_limit(verdict, "vertex");
    assert_part(verdict, COST_VERTEX, 8);
    assert_part(verdict, COST_TRANSFER, 3);
    assert_part(verdict, COST_CALLS, 2);
    assert_says(verdict.explanation, "No frame was replayed, because it is too large.");
}

TEST(what_no_experiment_removes_is_not_taken_for_transfers) {
    assert_limit(DIAGNOSE({1, [TOTAL_COMPUTE] = 9}, .refuses_capture = true), "unknown");
    assert_limit(DIAGNOSE({1, [TOTAL_TRANSFER] = 9}, .refuses_capture = true), "transfer");
    assert_limit(DIAGNOSE({1, [TOTAL_TRANSFER] = 9}, .refuses_capture = true, .spared_draws = 1),
                 "unknown");
}

TEST(a_fast_frame_gets_no_advice) {
    struct verdict verdict = DIAGNOSE({0.1}, .app_ms = 0.2, .calls_ms = 0.9, .draws = 6);
    assert_limit(verdict, "driver");
    assert_string_equal(verdict.text, "comfortably fast");
    assert_says(verdict.advice, "Nothing needs to change");
    assert_int_equal(verdict.remedy_count, 0);
}

TEST(only_many_draws_are_to_be_merged) {
    assert_says(DIAGNOSE(.calls_ms = 20, .draws = 5000).advice, "Merge");
    assert_null(strstr(DIAGNOSE(.calls_ms = 20, .draws = 6).advice, "Merge"));
}

TEST(advice_is_ranked_by_its_saving_and_names_the_draw) {
    struct verdict serial = DIAGNOSE({3, 12, 0.5}, .app_ms = 6, .is_serial = true);
    const enum cost order[] = {COST_FRAGMENT, COST_APP, COST_VERTEX};
    assert_int_equal(serial.remedy_count, COUNT_OF(order));
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        assert_int_equal(serial.remedies[i].cost, order[i]);
    }
    assert_float_equal(serial.remedies[1].saving_ms, 6, 0.2);
    assert_says(serial.advice, "Start with draw 2 (program 7).");
    struct verdict overlapped = DIAGNOSE({0, 12}, .app_ms = 5);
    assert_int_equal(overlapped.remedy_count, 1);
    assert_float_equal(overlapped.remedies[0].saving_ms, 7, 0.2);
}

TEST(one_hitch_does_not_move_the_watch_but_regular_stalls_count) {
    struct watched_frame frames[64] = {0};
    for (size_t i = 0; i < COUNT_OF(frames); i++) {
        frames[i].of[WATCHED_BUSY] = (i % 4 == 0 ? 9 : 1) + (i == 21 ? 300 : 0);
    }
    assert_near(watch_sum_up(frames, COUNT_OF(frames), HITCH_LEFT_OUT).mean[WATCHED_BUSY], 3);
}
