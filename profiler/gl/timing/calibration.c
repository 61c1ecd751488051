#include "profiler/gl/timing/calibration.h"

#include "base/number.h"
#include "gl/copy/quad.h"
#include "profiler/gl/timing/test_draws.h"
#include "profiler/gl/timing/timer.h"

enum {
    TRIALS = 5,
    FLOOR_DRAWS = 63,
    LONG_ENOUGH_MS = 4,
    MAX_DRAWS = 4096,
};

bool calibration_agrees(double query_ms, double finish_ms) {
    return query_ms > 0.75 * finish_ms && query_ms < 1.15 * finish_ms;
}

static void time_spans(struct timer *timer, size_t spans, size_t draws_in_each) {
    timer_start(timer);
    for (size_t span = 0; span < spans; span++) {
        timer_begin_span(timer, span);
        for (size_t i = 0; i < draws_in_each; i++) {
            quad_draw();
        }
        timer_end_span(timer, span);
    }
    timer_collect(timer, spans);
}

/* The median time of all `draws`. Queries time each apart, as they would in a profile. */
static double time_draws(enum timer_kind kind, size_t draws) {
    /* The clock takes them all as one span, so that its own cost does not count. */
    size_t spans = kind == TIMER_QUERY ? draws : 1;
    struct timer timer;
    double totals[TRIALS] = {0};
    size_t trials = timer_init(&timer, kind, spans) ? TRIALS : 0;
    for (size_t trial = 0; trial < trials; trial++) {
        time_spans(&timer, spans, draws / spans);
        for (size_t span = 0; span < spans; span++) {
            totals[trial] += timer.spans[span].ms;
        }
    }
    timer_finish(&timer);
    return number_median(totals, trials);
}

/* The median of many draws of one pixel, or of none. */
static double time_floor(enum timer_kind kind) {
    struct timer timer;
    double times[FLOOR_DRAWS];
    size_t count = timer_init(&timer, kind, FLOOR_DRAWS) ? FLOOR_DRAWS : 0;
    if (count > 0) {
        time_spans(&timer, count, 1);
    }
    for (size_t span = 0; span < count; span++) {
        times[span] = timer.spans[span].ms;
    }
    timer_finish(&timer);
    return number_median(times, count);
}

static void measure(void *data) {
    struct timer_calibration *calibration = data;
    size_t draws = 1;
    calibration->finish_ms = time_draws(TIMER_FINISH, draws);
    while (calibration->finish_ms < LONG_ENOUGH_MS && draws < MAX_DRAWS) {
        draws *= 4;
        calibration->finish_ms = time_draws(TIMER_FINISH, draws);
    }
    calibration->query_ms = timer_has_queries() ? time_draws(TIMER_QUERY, draws) : UNKNOWN;
    bool agrees = calibration_agrees(calibration->query_ms, calibration->finish_ms);
    enum timer_kind best = agrees ? TIMER_QUERY : TIMER_FINISH;
    calibration->kind = calibration->kind == TIMER_AUTO ? best : calibration->kind;
    calibration->test_draw_ms = calibration->finish_ms / (double)draws;
    gl_Viewport(0, 0, 1, 1);
    calibration->floor_ms = time_floor(calibration->kind);
    gl_Enable(GL_SCISSOR_TEST);
    gl_Scissor(0, 0, 0, 0);
    calibration->scissored_floor_ms = time_floor(calibration->kind);
}

bool calibration_run(struct timer_calibration *calibration, enum timer_kind wanted,
                     struct error *error) {
    if (wanted == TIMER_QUERY && !timer_has_queries()) {
        return FAIL(error,
                    "the setting timer=query needs timestamp queries, which this context "
                    "lacks");
    }
    calibration->kind = wanted;
    return test_draws_run(measure, calibration, error);
}
