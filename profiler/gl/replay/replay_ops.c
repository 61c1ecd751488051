#include "profiler/gl/replay/replay_ops.h"

#include "base/log.h"
#include "profiler/gl/replay/coverage.h"
#include "profiler/gl/replay/labels.h"
#include "profiler/gl/replay/replay_timer.h"
#include "profiler/gl/timing/calibration.h"
#include "profiler/gl/usage/usage.h"

#include <assert.h>

static bool has_one_context(const struct frame *frame) {
    ARRAY_FOR_EACH (binding, &frame->bindings) {
        if ((*binding)->context != frame->last_binding->context) {
            return false;
        }
    }
    return true;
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
    return calibration_run(&profile->timer, &usage->timer_facts, setting, error);
}

const struct replay_ops gl_replay_ops = {
    .prepare = prepare,
    .start = replay_timer_create,
    .time = replay_timer_run,
    .finish = replay_timer_destroy,
    .count_pixels = coverage_count,
};
