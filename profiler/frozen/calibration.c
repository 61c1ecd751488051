#include "profiler/frozen/calibration.h"

#include "base/number.h"
#include "frame_debugger/snapshot/pixels.h"
#include "frame_debugger/snapshot/quad.h"
#include "profiler/frozen/timer.h"

enum {
    TARGET_SIDE = 256,
    TRIALS = 5,
    FLOOR_DRAWS = 63,
    LONG_ENOUGH_MS = 4,
    MOST_DRAWS = 4096,
};

static const char heavy_fragment[] =
    "varying vec2 position;\n"
    "void main() {\n"
    "    vec2 p = position;\n"
    "    for (int i = 0; i < 48; i++) {\n"
    "        p = sin(p.yx * 3.1 + p);\n"
    "    }\n"
    "    gl_FragColor = vec4(p, 0.5, 0.5);\n"
    "}\n";

bool calibration_agrees(double query_ms, double finish_ms) {
    return query_ms > 0.75 * finish_ms && query_ms < 1.15 * finish_ms;
}

/* The median time of all `draws`. Queries time each apart, as they would in a profile. */
static double time_draws(enum timer_kind kind, size_t draws) {
    /* The clock takes them all as one span, so that its own cost does not count. */
    size_t spans = kind == TIMER_QUERY ? draws : 1;
    struct timer timer;
    double totals[TRIALS] = {0};
    size_t trials = timer_init(&timer, kind, spans) ? TRIALS : 0;
    for (size_t trial = 0; trial < trials; trial++) {
        for (size_t span = 0; span < spans; span++) {
            timer_begin_span(&timer, span);
            for (size_t i = 0; i < draws / spans; i++) {
                quad_draw();
            }
            timer_end_span(&timer, span);
        }
        timer_collect(&timer, spans);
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
    for (size_t span = 0; span < count; span++) {
        timer_begin_span(&timer, span);
        quad_draw();
        timer_end_span(&timer, span);
    }
    timer_collect(&timer, count);
    for (size_t span = 0; span < count; span++) {
        times[span] = timer.spans[span].ms;
    }
    timer_finish(&timer);
    return number_median(times, count);
}

static void measure(struct timer_calibration *calibration, enum timer_kind wanted) {
    /* Blending keeps a driver from skipping the draws that a later one covers. */
    gl_Enable(GL_BLEND);
    gl_BlendEquation(GL_FUNC_ADD);
    gl_BlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    size_t draws = 1;
    calibration->finish_ms = time_draws(TIMER_FINISH, draws);
    while (calibration->finish_ms < LONG_ENOUGH_MS && draws < MOST_DRAWS) {
        draws *= 4;
        calibration->finish_ms = time_draws(TIMER_FINISH, draws);
    }
    calibration->query_ms = timer_has_queries() ? time_draws(TIMER_QUERY, draws) : UNKNOWN;
    bool agrees = calibration_agrees(calibration->query_ms, calibration->finish_ms);
    enum timer_kind best = agrees ? TIMER_QUERY : TIMER_FINISH;
    calibration->kind = wanted == TIMER_AUTO ? best : wanted;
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
    const struct gl_level level = {.width = TARGET_SIDE, .height = TARGET_SIDE};
    struct transfer transfer;
    transfer_begin(&transfer);
    struct attachment target = pixels_bind_scratch(&transfer, &level);
    bool is_ready =
        target.object.name || FAIL(error, "the driver refused a target for calibrating the timer");
    if (is_ready) {
        struct quad quad;
        is_ready =
            quad_begin(&quad, (struct gl_program_recipe){.fragment = heavy_fragment},
                       (struct gl_object){GL_OBJECT_TEXTURE, 0, GL_TEXTURE_2D}, &level, error);
        if (is_ready) {
            measure(calibration, wanted);
        }
        quad_end(&quad);
    }
    transfer_end(&transfer);
    gl_object_delete(target.object);
    return is_ready;
}
