/* `diagnose`, on a model of an app. */
#include "profiler/live/diagnosis.h"
#include "base/array.h"
#include "base/number.h"
#include "tests/unit/unit.h"

#include <stdlib.h>
#include <string.h>

struct fake_app {
    double parts_ms[LIMIT_LIMITER];
    double limiter_ms; /* the frame time that it waits for */
    bool limiter_spins;
    double refresh_ms; /* of the display; 0 for a pbuffer */
    bool vsync_is_forced;
    double experiment_ms; /* that the calls of each experiment take */
    double preempted_ms;  /* which a thread that has just slept is spared */
    enum frame_time preempted_in;
};

static double gpu_ms(const struct fake_app *app, unsigned mask) {
    const double *parts = app->parts_ms;
    if (mask & (EXPERIMENT_BIT(EXPERIMENT_NO_DRAWS) | ALTER_TO_ONE_PRIMITIVE)) {
        return 0;
    }
    double pixel_ms = parts[LIMIT_RASTER] +
                      (mask & EXPERIMENT_BIT(EXPERIMENT_2X2) ? 0 : parts[LIMIT_TEXTURE]) +
                      (mask & EXPERIMENT_BIT(EXPERIMENT_FLAT_SHADER) ? 0 : parts[LIMIT_FRAGMENT]);
    return parts[LIMIT_VERTEX] + (mask & EXPERIMENT_BIT(EXPERIMENT_NULL_VIEWPORT) ? 0 : pixel_ms);
}

static void run_frame(const struct fake_app *app, struct trial trial, double *times_ms) {
    bool has_draws = !(trial.experiments & EXPERIMENT_BIT(EXPERIMENT_NO_DRAWS));
    bool is_synced =
        app->vsync_is_forced || !(trial.experiments & EXPERIMENT_BIT(EXPERIMENT_NO_VSYNC));
    double cpu_ms = app->parts_ms[LIMIT_CPU];
    times_ms[FRAME_TIME_CALLS] = has_draws ? app->parts_ms[LIMIT_DRIVER] : 0;
    unsigned altering = trial.experiments & ~EXPERIMENT_BIT(EXPERIMENT_NO_VSYNC);
    times_ms[FRAME_TIME_CALLS] += has_draws ? __builtin_popcount(altering) * app->experiment_ms : 0;
    times_ms[trial.finishes ? FRAME_TIME_GPU_WAIT : FRAME_TIME_PRESENT] =
        gpu_ms(app, trial.experiments);
    double work_ms =
        cpu_ms + times_ms[FRAME_TIME_CALLS] + gpu_ms(app, trial.experiments) + trial.delay_ms;
    double wait_ms = MAX_OF(app->limiter_ms - work_ms, 0);
    times_ms[FRAME_TIME_APP] = cpu_ms + wait_ms;
    times_ms[FRAME_TIME_THREAD_CPU] =
        cpu_ms + times_ms[FRAME_TIME_CALLS] + (app->limiter_spins ? wait_ms : 0);
    if (is_synced && app->refresh_ms > 0) {
        work_ms += wait_ms;
        times_ms[FRAME_TIME_PRESENT] +=
            number_ceil(work_ms / app->refresh_ms) * app->refresh_ms - work_ms;
    }
    times_ms[app->preempted_in] += trial.delay_ms > 0 ? 0 : app->preempted_ms;
}

static struct verdict diagnose(struct fake_app app) {
    struct diagnosis *diagnosis = diagnosis_create(app.refresh_ms > 0);
    while (diagnosis_progress(diagnosis) < 1) {
        double times_ms[FRAME_TIME_COUNT] = {0};
        run_frame(&app, diagnosis_trial(diagnosis), times_ms);
        diagnosis_add_frame(diagnosis, times_ms);
    }
    struct verdict verdict = {0};
    diagnosis_conclude(diagnosis, &verdict);
    free(diagnosis);
    return verdict;
}

TEST(the_largest_part_is_the_verdict_even_when_vsync_rounds_the_frame_up) {
    for (enum limit limit = 0; limit < LIMIT_LIMITER; limit++) {
        for (int refresh_ms = 0; refresh_ms <= 16; refresh_ms += 16) {
            struct fake_app app = {{1, 1, 1, 1, 1, 1}, .refresh_ms = refresh_ms};
            app.parts_ms[limit] = 14;
            struct verdict verdict = diagnose(app);
            assert_int_equal(verdict.limit, limit);
            for (enum limit part = 0; part < LIMIT_LIMITER; part++) {
                assert_near(verdict.parts_ms[part], app.parts_ms[part]);
            }
        }
    }
}

TEST(the_experiments_own_calls_are_not_charged_to_the_driver) {
    struct verdict verdict = diagnose((struct fake_app){{4, 1, 0, 0, 0, 2}, .experiment_ms = 1});
    assert_int_equal(verdict.limit, LIMIT_VERTEX);
    assert_near(verdict.parts_ms[LIMIT_VERTEX], 4);
    assert_near(verdict.parts_ms[LIMIT_FRAGMENT], 1);
    assert_near(verdict.parts_ms[LIMIT_DRIVER], 2);
}

TEST(the_gpu_is_weighed_as_a_whole_against_the_cpu) {
    assert_int_equal(diagnose((struct fake_app){{4, 5, 4, 4, 8, 1}}).limit, LIMIT_FRAGMENT);
}

TEST(a_close_second_is_named) {
    struct verdict close = diagnose((struct fake_app){{1, 8.5, 1, 8, 1, 1}});
    assert_non_null(strstr(close.evidence, "It is not alone: raster, 8.00 ms."));
    struct verdict clear = diagnose((struct fake_app){{1, 8.5, 1, 4, 1, 1}});
    assert_null(strstr(clear.evidence, "not alone"));
}

TEST(an_app_that_keeps_up_is_capped_by_vsync_even_if_that_cannot_be_turned_off) {
    for (int is_forced = 0; is_forced <= 1; is_forced++) {
        struct verdict verdict = diagnose(
            (struct fake_app){{0, 3, 0, 0, 1, 0}, .refresh_ms = 16, .vsync_is_forced = is_forced});
        assert_int_equal(verdict.limit, LIMIT_VSYNC);
        assert_int_equal(verdict.next, LIMIT_FRAGMENT);
        assert_near(verdict.parts_ms[LIMIT_VSYNC], 12);
    }
}

TEST(a_limiter_is_found_whether_it_sleeps_or_spins) {
    struct fake_app app = {{0, 3, 0, 0, 1, 0}, .limiter_ms = 33};
    assert_int_equal(diagnose(app).limit, LIMIT_LIMITER);
    assert_near(diagnose(app).parts_ms[LIMIT_LIMITER], 29);
    app.limiter_spins = true;
    assert_int_equal(diagnose(app).limit, LIMIT_LIMITER);
    assert_false(number_known(diagnose(app).parts_ms[LIMIT_CPU]));
}

TEST(a_preemption_that_the_delay_happens_to_avoid_is_no_cap) {
    struct fake_app busy = {
        {0, 6, 0, 0, 10, 1}, .preempted_ms = 1.2, .preempted_in = FRAME_TIME_PRESENT};
    assert_int_equal(diagnose(busy).limit, LIMIT_CPU);
    struct fake_app filling = {
        {0, 0, 0, 28, 0.1, 1}, .preempted_ms = 2, .preempted_in = FRAME_TIME_APP};
    assert_int_equal(diagnose(filling).limit, LIMIT_RASTER);
}

TEST(forced_vsync_that_the_app_misses_is_not_charged_to_the_driver) {
    struct fake_app app = {{0, 8, 0, 0, 10, 0}, .refresh_ms = 16, .vsync_is_forced = true};
    assert_int_not_equal(diagnose(app).limit, LIMIT_DRIVER);
}
