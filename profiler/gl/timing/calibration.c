#include "profiler/gl/timing/calibration.h"

#include "base/log.h"
#include "base/number.h"
#include "base/own_time.h"
#include "gl/context.h"
#include "gl/guard.h"
#include "profiler/gl/timing/span_timer.h"
#include "profiler/gl/timing/stamp_trials.h"
#include "profiler/gl/timing/test_draws.h"

enum {
    MIN_SIDE = 512, /* a smaller target may fit into one tile, where the app's others do not */
    MAX_SIDE = 2048,
    FLOOR_DRAWS = 63,
    FILLER_SPANS = 3,
    MAX_FILLERS_IN_SPAN = 1024,
};

/* The median of `count` spans. */
static double time_spans(enum timer_kind kind, size_t count, size_t draws_in_each) {
    struct span_timer timer;
    double times[FLOOR_DRAWS];
    size_t spans = span_timer_init(&timer, kind, count) ? count : 0;
    if (spans > 0) {
        span_timer_start(&timer);
        for (size_t span = 0; span < spans; span++) {
            span_timer_begin_span(&timer);
            test_draws_issue(TEST_DRAW_FILLER, draws_in_each);
            span_timer_end_span(&timer);
        }
        span_timer_stop(&timer);
    }
    for (size_t span = 0; span < spans; span++) {
        times[span] = span_timer_span(&timer, span).ms;
    }
    span_timer_finish(&timer);
    return number_median(times, spans);
}

static double time_filler_draw(enum timer_kind kind) {
    const double min_ms = 0.4;
    size_t draws = 1;
    double ms = time_spans(kind, FILLER_SPANS, draws);
    while (ms < min_ms && draws < MAX_FILLERS_IN_SPAN) {
        draws *= 4;
        ms = time_spans(kind, FILLER_SPANS, draws);
    }
    return ms > 0 ? ms / (double)draws : 0;
}

/* The setting may force a timer that would misjudge the filler draws. */
static void measure_timer(void *data) {
    struct timer_facts *facts = data;
    struct timer_calibration *calibration = &facts->calibration;
    test_draws_choose(TEST_DRAW_FILLER);
    double ms =
        calibration->trust == STAMPS_NOWHERE ? 0 : time_filler_draw(timer_for_draws(facts->tried));
    /* The least, since a GPU with little to do lowers its clock and the filler draws raise it. */
    calibration->test_draw_ms =
        calibration->test_draw_ms > 0 ? MIN_OF(calibration->test_draw_ms, ms) : ms;
    gl_Viewport(0, 0, 1, 1);
    calibration->floor_ms = time_spans(calibration->kind, FLOOR_DRAWS, 1);
    gl_Enable(GL_SCISSOR_TEST);
    gl_Scissor(0, 0, 0, 0);
    calibration->scissored_floor_ms = time_spans(calibration->kind, FLOOR_DRAWS, 1);
}

static void run_trials(void *trials) {
    stamp_trials_run(trials);
}

static bool try_stamps(struct timer_facts *facts, int width, int height, struct error *error) {
    const struct gl_quirks *quirks = &gl_current->quirks;
    struct stamp_trials trials = {
        .limit = quirks->has_false_timestamps ? STAMPS_NOWHERE
                 : quirks->renders_in_tiles   ? STAMPS_BETWEEN_PASSES
                                              : STAMPS_ANYWHERE,
        .trust = STAMPS_NOWHERE,
        .query_ms = UNKNOWN,
        .finish_ms = UNKNOWN,
    };
    bool is_done = !timer_has_queries() ||
                   test_draws_run(CLAMP(width, MIN_SIDE, MAX_SIDE),
                                  CLAMP(height, MIN_SIDE, MAX_SIDE), run_trials, &trials, error);
    facts->tried = trials.trust;
    facts->calibration.query_ms = trials.query_ms;
    facts->calibration.finish_ms = trials.finish_ms;
    return is_done;
}

bool calibration_run(struct timer_facts *facts, enum timer_kind setting, int width, int height,
                     struct error *error) {
    if (setting == TIMER_QUERY && !timer_has_queries()) {
        return FAIL(error,
                    "the setting timer=query needs timestamp queries, which this context "
                    "lacks");
    }
    struct timer_calibration *calibration = &facts->calibration;
    struct gl_guard guard = gl_guard_begin();
    bool is_done = facts->tried != STAMPS_UNTRIED || try_stamps(facts, width, height, error);
    calibration->trust = timer_trust(facts, setting);
    calibration->kind = timer_for_draws(calibration->trust);
    is_done = is_done && test_draws_run(FILLER_SIDE, FILLER_SIDE, measure_timer, facts, error);
    gl_guard_end(guard);
    facts->is_calibrated = true;
    return is_done;
}

/* A profile of a frame in several contexts leaves the figures of the other timer behind. */
enum stamp_trust calibration_ensure(struct timer_facts *facts, enum timer_kind setting, int width,
                                    int height) {
    enum stamp_trust trust = timer_trust(facts, setting);
    bool is_fresh = facts->is_calibrated && facts->calibration.trust == trust;
    if (trust == STAMPS_NOWHERE || is_fresh || !test_draws_are_harmless()) {
        return trust;
    }
    struct error error;
    struct own_span span = own_time_begin(DISTURBED_BY_TIMING);
    if (!calibration_run(facts, setting, width, height, &error)) {
        log_debug(LOG_DRIVER, "the timer cannot be calibrated: %s", error.text);
    }
    own_time_end(span);
    return timer_trust(facts, setting);
}
