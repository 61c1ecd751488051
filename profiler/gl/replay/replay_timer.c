#include "profiler/gl/replay/replay_timer.h"

#include "base/number.h"
#include "base/real_time.h"
#include "frame_debugger/gl/replay.h"
#include "gl/copy/quad.h"
#include "profiler/gl/experiments/override.h"
#include "profiler/gl/timing/span_timer.h"
#include "profiler/gl/timing/test_draws.h"

#include <assert.h>
#include <stdlib.h>

enum {
    MAX_FILLER_DRAWS = 4096
};

struct replay_timer {
    const struct frame *frame;
    double test_draw_ms;
    struct span_timer spans;
};

struct replay_timer *replay_timer_create(const struct captured_frame *frame,
                                         const struct timer_calibration *calibration,
                                         size_t max_spans) {
    struct replay_timer *timer = malloc(sizeof *timer);
    if (!timer) {
        return NULL;
    }
    *timer = (struct replay_timer){gl_frame_of(frame), calibration->test_draw_ms};
    if (!span_timer_init(&timer->spans, calibration->kind, max_spans)) {
        replay_timer_destroy(timer);
        return NULL;
    }
    return timer;
}

void replay_timer_destroy(struct replay_timer *timer) {
    span_timer_finish(&timer->spans);
    free(timer);
}

static void draw_and_flush(void *data) {
    for (size_t i = 0; i < *(const size_t *)data; i++) {
        quad_draw();
    }
    gl_Flush();
}

static void keep_gpu_busy(const struct replay_timer *timer, double ms) {
    const double restoring_ms = 0.5; /* putting the state back after the draws */
    size_t draws = 1 + (size_t)MIN_OF((ms + restoring_ms) / timer->test_draw_ms, MAX_FILLER_DRAWS);
    test_draws_run(draw_and_flush, &draws, &(struct error){0});
}

struct planned_replay {
    struct span_timer *spans;
    const struct planned_event *events;
    struct event_effects *effects;
};

static void play_event(void *data, const struct frame *frame, const struct frame_event *event) {
    const struct planned_replay *replay = data;
    size_t index = (size_t)(event - frame->base.summary.events.items);
    const struct planned_event *planned = &replay->events[index];
    bool is_timed = planned->span != REPLAY_NO_SPAN;
    bool is_last = index + 1 == frame->base.summary.events.count;
    struct override override;
    bool is_issued = override_begin_event(&override, planned->experiments, event);
    if (is_timed && (index == 0 || planned[-1].span != planned->span)) {
        span_timer_begin_span(replay->spans);
    }
    if (is_issued) {
        replay_issue(frame, event);
    }
    if (is_timed && (is_last || planned[1].span != planned->span)) {
        span_timer_end_span(replay->spans);
    }
    replay->effects[index] = (struct event_effects){
        .has_flat_shader = override.altered.is_flat,
        .has_tiny_textures = override.altered.swapped_count > 0,
        .has_edited_shader = override.edit.is_used,
        .flat_refusal = override.altered.flat_refusal,
    };
    override_end(&override);
}

void replay_timer_run(struct replay_timer *timer, const struct replay_plan *plan,
                      struct replay_result *result) {
    assert(gl_guard_is_active());
    struct planned_replay replay = {&timer->spans, plan->events, result->effects};
    replay_rewind(timer->frame);
    if (plan->head_start_ms > 0) {
        keep_gpu_busy(timer, plan->head_start_ms);
    }
    span_timer_start(&timer->spans);
    int64_t began_ns = real_time_ns();
    replay_play(timer->frame, REPLAY_WHOLE_FRAME, (struct replay_visitor){play_event, &replay});
    result->issue_ms = ns_to_ms(real_time_ns() - began_ns);
    result->between_ms = span_timer_stop(&timer->spans);
    for (size_t span = 0; span < plan->span_count; span++) {
        result->spans[span] = span_timer_span(&timer->spans, span);
    }
}
