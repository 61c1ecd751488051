#include "profiler/gl/timing/calibration.h"

#include "base/log.h"
#include "base/number.h"
#include "gl/copy/quad.h"
#include "gl/guard.h"
#include "profiler/gl/timing/span_timer.h"
#include "profiler/gl/timing/test_draws.h"

enum {
    TRIALS = 5,
    FLOOR_DRAWS = 63,
    MIN_TRIAL_MS = 4,
    MAX_DRAWS = 4096,
};

static void time_spans(struct span_timer *timer, size_t spans, size_t draws_in_each) {
    span_timer_start(timer);
    for (size_t span = 0; span < spans; span++) {
        span_timer_begin_span(timer);
        for (size_t i = 0; i < draws_in_each; i++) {
            quad_draw();
        }
        span_timer_end_span(timer);
    }
    span_timer_stop(timer);
}

/* The median time of all `draws`. */
static double time_draws(enum timer_kind kind, size_t draws) {
    /* Queries time each draw, as in a profile. A wait after each would add to the reference. */
    size_t spans = kind == TIMER_QUERY ? draws : 1;
    struct span_timer timer;
    double totals[TRIALS] = {0};
    size_t trials = span_timer_init(&timer, kind, spans) ? TRIALS : 0;
    for (size_t trial = 0; trial < trials; trial++) {
        time_spans(&timer, spans, draws / spans);
        for (size_t span = 0; span < spans; span++) {
            totals[trial] += span_timer_span(&timer, span).ms;
        }
    }
    span_timer_finish(&timer);
    return number_median(totals, trials);
}

/* The median of many draws of one pixel, or of none. */
static double time_floor(enum timer_kind kind) {
    struct span_timer timer;
    double times[FLOOR_DRAWS];
    size_t count = span_timer_init(&timer, kind, FLOOR_DRAWS) ? FLOOR_DRAWS : 0;
    if (count > 0) {
        time_spans(&timer, count, 1);
    }
    for (size_t span = 0; span < count; span++) {
        times[span] = span_timer_span(&timer, span).ms;
    }
    span_timer_finish(&timer);
    return number_median(times, count);
}

struct calibration_job {
    struct timer_calibration *calibration;
    struct timer_facts *facts;
    enum timer_kind setting;
};

static void measure(void *data) {
    const struct calibration_job *job = data;
    struct timer_calibration *calibration = job->calibration;
    size_t draws = 1;
    calibration->finish_ms = time_draws(TIMER_FINISH, draws);
    while (calibration->finish_ms < MIN_TRIAL_MS && draws < MAX_DRAWS) {
        draws *= 4;
        calibration->finish_ms = time_draws(TIMER_FINISH, draws);
    }
    calibration->query_ms = timer_has_queries() ? time_draws(TIMER_QUERY, draws) : UNKNOWN;
    calibration->test_draw_ms = calibration->finish_ms / (double)draws;
    log_debug(LOG_DRIVER, "%zu test draws take %.3f ms by 'query' and %.3f ms by 'finish'", draws,
              calibration->query_ms, calibration->finish_ms);
    timer_note_calibration(job->facts, calibration->query_ms, calibration->finish_ms);
    calibration->kind = timer_choose(job->facts, job->setting);
    gl_Viewport(0, 0, 1, 1);
    calibration->floor_ms = time_floor(calibration->kind);
    gl_Enable(GL_SCISSOR_TEST);
    gl_Scissor(0, 0, 0, 0);
    calibration->scissored_floor_ms = time_floor(calibration->kind);
}

bool calibration_run(struct timer_calibration *calibration, struct timer_facts *facts,
                     enum timer_kind setting, struct error *error) {
    if (setting == TIMER_QUERY && !timer_has_queries()) {
        return FAIL(error,
                    "the setting timer=query needs timestamp queries, which this context "
                    "lacks");
    }
    struct calibration_job job = {calibration, facts, setting};
    struct gl_guard guard = gl_guard_begin();
    bool is_done = test_draws_run(measure, &job, error);
    gl_guard_end(guard);
    return is_done;
}
