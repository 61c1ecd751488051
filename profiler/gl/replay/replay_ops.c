#include "profiler/gl/replay/replay_ops.h"

#include "base/log.h"
#include "profiler/gl/replay/coverage.h"
#include "profiler/gl/replay/labels.h"
#include "profiler/gl/replay/replay_timer.h"
#include "profiler/gl/timing/calibration.h"
#include "profiler/gl/usage/usage.h"

#include <assert.h>

/* A loader's context has no events, and so needs no query. */
static bool has_one_context(const struct frame *frame) {
    ARRAY_FOR_EACH (event, &frame->base.summary.events) {
        if (event->context != frame->last_binding->app_context) {
            return false;
        }
    }
    return true;
}

static bool calibrate(const struct frame *frame, struct timer_facts *facts,
                      struct timer_calibration *timer, enum timer_kind setting,
                      struct error *error) {
    const struct window_config *window = &frame->last_binding->window;
    bool is_done = calibration_run(facts, setting, window->width, window->height, error);
    *timer = facts->calibration;
    return is_done;
}

static bool prepare(const struct captured_frame *captured, struct profile *profile,
                    enum timer_kind setting, struct error *error) {
    assert(gl_guard_is_active());
    const struct frame *frame = gl_frame_of(captured);
    if (!has_one_context(frame)) {
        log_debug(LOG_APP, "the frame uses several contexts, and a query belongs to one");
        setting = TIMER_FINISH;
    }
    struct usage *usage = labels_assign(profile, frame) ? usage_current() : NULL;
    if (!usage) {
        return FAIL(error, "out of memory");
    }
    return calibrate(frame, &usage->timer_facts, &profile->timer, setting, error);
}

static bool recalibrate(const struct captured_frame *captured, struct timer_calibration *timer,
                        enum timer_kind setting) {
    struct usage *usage = usage_current();
    return usage && calibrate(gl_frame_of(captured), &usage->timer_facts, timer, setting,
                              &(struct error){0});
}

static bool change_timer(const struct captured_frame *captured, struct timer_calibration *timer,
                         enum timer_kind setting) {
    struct usage *usage = usage_current();
    if (!usage || timer->kind != TIMER_QUERY || setting != TIMER_AUTO) {
        return false;
    }
    timer_note_missed_work(&usage->timer_facts);
    return recalibrate(captured, timer, setting);
}

const struct replay_ops gl_replay_ops = {
    .prepare = prepare,
    .change_timer = change_timer,
    .recalibrate = recalibrate,
    .start = replay_timer_create,
    .time = replay_timer_run,
    .finish = replay_timer_destroy,
    .count_pixels = coverage_count,
};
