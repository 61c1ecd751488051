#include "profiler/gl/replay/replay_timer.h"

#include "base/real_time.h"
#include "frame_debugger/gl/replay.h"
#include "profiler/gl/experiments/override.h"
#include "profiler/gl/replay/call_kinds.h"
#include "profiler/gl/timing/span_timer.h"
#include "profiler/gl/timing/test_draws.h"

#include <assert.h>
#include <stdlib.h>

enum {
    SCISSORED = EXPERIMENT_BIT(EXPERIMENT_NULL_VIEWPORT),
};

struct replay_timer {
    const struct frame *frame;
    struct span_timer fillers;
    struct span_timer spans;
    uint8_t *call_kinds;     /* an enum call_kind for each call */
    unsigned kinds_in_frame; /* a bit for each */
};

static bool sort_calls(struct replay_timer *timer) {
    const struct frame *frame = timer->frame;
    timer->call_kinds = calloc(frame->calls.count + 1, sizeof *timer->call_kinds);
    for (size_t i = 0; timer->call_kinds && i < frame->calls.count; i++) {
        timer->call_kinds[i] = (uint8_t)call_kind_of(&frame->calls.items[i]);
        timer->kinds_in_frame |= 1U << timer->call_kinds[i];
    }
    return timer->call_kinds != NULL;
}

struct replay_timer *replay_timer_create(const struct captured_frame *frame,
                                         const struct timer_calibration *calibration,
                                         size_t max_spans) {
    struct replay_timer *timer = malloc(sizeof *timer);
    if (!timer) {
        return NULL;
    }
    *timer = (struct replay_timer){gl_frame_of(frame)};
    if (!span_timer_init(&timer->fillers, calibration->kind, 0) ||
        !span_timer_init(&timer->spans, calibration->kind, max_spans) || !sort_calls(timer)) {
        replay_timer_destroy(timer);
        return NULL;
    }
    return timer;
}

void replay_timer_destroy(struct replay_timer *timer) {
    span_timer_finish(&timer->fillers);
    span_timer_finish(&timer->spans);
    free(timer->call_kinds);
    free(timer);
}

struct planned_replay {
    struct replay_timer *timer;
    const struct replay_plan *plan;
    struct replay_result *result;
    /* It stays from draw to draw, since setting it for each would cost as much as a small draw. */
    bool is_scissored;
    struct alterations scissor;
};

static void set_scissored(struct planned_replay *replay, bool is_scissored) {
    if (is_scissored && !replay->is_scissored) {
        alterations_make(&replay->scissor, SCISSORED);
    } else if (!is_scissored && replay->is_scissored) {
        alterations_undo(&replay->scissor);
    }
    replay->is_scissored = is_scissored;
}

static bool filter_call(void *data, const struct frame_call *call) {
    struct planned_replay *replay = data;
    switch (replay->timer->call_kinds[call - replay->timer->frame->calls.items]) {
    case CALL_TRANSFER:
        return !replay->plan->skips_transfer_calls;
    case CALL_READ_BACK:
        replay->result->read_backs_ms += replay->plan->reads_back ? call_time_read_back(call) : 0;
        return true;
    case CALL_SCISSOR:
        set_scissored(replay, false);
        return true;
    default:
        return true;
    }
}

static bool is_list(const struct frame_event *event) {
    return event->draw && event->draw->legacy.is_list;
}

/* The vertices from glBegin to glEnd are calls, whose cost is the driver's, so they stay. */
static void issue(const struct frame *frame, const struct frame_event *event, unsigned mask) {
    bool is_cut = event->draw && (mask & ALTER_TO_ONE_PRIMITIVE);
    if (is_cut && !event->draw->is_legacy_draw) {
        if (!frame->calls.items[event->call_index].error) {
            gl_draw_issue_start(&event->draw->draw);
        }
    } else if (!is_cut || !is_list(event)) {
        replay_issue(frame, event);
    }
}

static void play_event(void *data, const struct frame *frame, const struct frame_event *event) {
    struct planned_replay *replay = data;
    struct span_timer *spans = &replay->timer->spans;
    size_t index = (size_t)(event - frame->base.summary.events.items);
    const struct planned_event *planned = &replay->plan->events[index];
    bool is_timed = planned->span != REPLAY_NO_SPAN;
    bool is_last = index + 1 == frame->base.summary.events.count ||
                   (event->draw && event->draw_number == replay->plan->last_draw);
    unsigned mask = planned->experiments;
    if (!planned->is_skipped) {
        set_scissored(replay, (mask & SCISSORED) && event->draw && !is_list(event));
    }
    mask &= replay->is_scissored ? ~(unsigned)SCISSORED : ~0U;
    struct override override;
    bool is_issued = planned->is_skipped
                         ? override_begin(&override, EXPERIMENT_BIT(EXPERIMENT_NO_DRAWS))
                         : override_begin_event(&override, mask, event);
    if (is_timed && (index == 0 || planned[-1].span != planned->span)) {
        if (replay->plan->drains) {
            gl_Finish();
        }
        span_timer_begin_span(spans);
    }
    if (is_issued) {
        issue(frame, event, mask);
    }
    if (is_timed && (is_last || planned[1].span != planned->span)) {
        span_timer_end_span(spans);
    }
    replay->result->effects[index] = (struct event_effects){
        .has_flat_shader = override.altered.is_flat,
        .has_tiny_textures = override.altered.swapped_count > 0,
        .has_edited_shader = override.edit.is_used,
        .is_scissored = replay->is_scissored || (override.altered.experiments & SCISSORED),
        .flat_refusal = override.altered.flat_refusal,
    };
    override_end(&override);
    if (is_last) {
        set_scissored(replay, false);
    }
}

void replay_timer_run(struct replay_timer *timer, const struct replay_plan *plan,
                      struct replay_result *result) {
    assert(gl_guard_is_active());
    struct planned_replay replay = {timer, plan, result};
    result->read_backs_ms = 0;
    result->has_transfer_calls = timer->kinds_in_frame >> CALL_TRANSFER & 1;
    result->has_read_backs = timer->kinds_in_frame >> CALL_READ_BACK & 1;
    replay_rewind_for_timing(timer->frame);
    struct timer *filler_timer = &timer->fillers.timer;
    filler_timer->count = 0;
    size_t fillers =
        plan->head_start_ms > 0
            ? test_draws_keep_gpu_busy(plan->head_start_ms, plan->filler_draw_ms, filler_timer)
            : 0;
    span_timer_start(&timer->spans);
    int64_t began_ns = real_time_ns();
    replay_play(timer->frame, plan->last_draw ? plan->last_draw : REPLAY_WHOLE_FRAME,
                (struct replay_visitor){play_event, &replay, filter_call});
    result->issue_ms = ns_to_ms(real_time_ns() - began_ns);
    result->between_ms = span_timer_stop(&timer->spans);
    result->lead_ms = ns_to_ms(span_timer_started_ns(&timer->spans) - began_ns);
    timer_read(filler_timer);
    result->filler_draw_ms = fillers ? timer_elapsed_ms(filler_timer) / (double)fillers : 0;
    for (size_t span = 0; span < plan->span_count; span++) {
        result->spans[span] = span_timer_span(&timer->spans, span);
    }
}
