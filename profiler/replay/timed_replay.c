#include "profiler/replay/timed_replay.h"

#include "base/log.h"
#include "base/number.h"

#include <stdlib.h>

enum {
    MAX_HEAD_START_MS = 400,
    MAX_FAILED_RETRIES = 2,
};

static const double margin = 1.5;

bool timed_replay_init(struct timed_replay *replay, const struct replay_ops *ops,
                       const struct captured_frame *frame,
                       const struct timer_calibration *calibration, size_t max_spans) {
    size_t event_count = frame->summary.events.count;
    *replay = (struct timed_replay){
        .plan.events = calloc(event_count + 1, sizeof *replay->plan.events),
        .result.effects = calloc(event_count + 1, sizeof *replay->result.effects),
        .result.spans = calloc(max_spans + 1, sizeof *replay->result.spans),
        .event_count = event_count,
        .ops = ops,
        .timer = ops->start(frame, calibration, max_spans),
        .issue_slowing = 1,
        .filler_draw.latest_ms = {calibration->test_draw_ms, calibration->test_draw_ms},
        .needs_head_start = calibration->kind == TIMER_QUERY && calibration->test_draw_ms > 0,
    };
    return replay->plan.events && replay->result.effects && replay->result.spans && replay->timer;
}

void timed_replay_finish(struct timed_replay *replay) {
    if (replay->timer) {
        replay->ops->finish(replay->timer);
    }
    free(replay->plan.events);
    free(replay->result.effects);
    free(replay->result.spans);
}

void timed_replay_plan_whole(struct timed_replay *replay, unsigned experiment_mask) {
    for (size_t i = 0; i < replay->event_count; i++) {
        replay->plan.events[i] = (struct planned_event){experiment_mask, REPLAY_NO_SPAN};
    }
    replay->plan = (struct replay_plan){replay->plan.events};
}

static void note_filler_draw(struct timed_replay *replay, double ms) {
    double *latest_ms = replay->filler_draw.latest_ms;
    bool is_first = replay->filler_draw.first_ms == 0;
    replay->filler_draw.first_ms = is_first ? ms : replay->filler_draw.first_ms;
    latest_ms[1] = is_first ? ms : latest_ms[0];
    latest_ms[0] = ms;
}

/* It takes two readings, since another process's work on the GPU can lengthen one. */
bool timed_replay_has_changed_speed(const struct timed_replay *replay) {
    const double tolerance = 1.1;
    const double *ms = replay->filler_draw.latest_ms;
    double first_ms = replay->filler_draw.first_ms;
    return first_ms > 0 && (MIN_OF(ms[0], ms[1]) > tolerance * first_ms ||
                            tolerance * MAX_OF(ms[0], ms[1]) < first_ms);
}

/* Returns whether the whole frame was issued within the head start. */
static bool play(struct timed_replay *replay, double head_start_ms) {
    const double *filler_ms = replay->filler_draw.latest_ms;
    struct replay_plan *plan = &replay->plan;
    plan->head_start_ms = MIN_OF(head_start_ms, MAX_HEAD_START_MS);
    plan->filler_draw_ms = MIN_OF(filler_ms[0], filler_ms[1]);
    replay->ops->time(replay->timer, plan, &replay->result);
    if (replay->result.filler_draw_ms > 0) {
        note_filler_draw(replay, replay->result.filler_draw_ms);
    }
    return replay->result.issue_ms <= MIN_OF(replay->result.lead_ms, plan->head_start_ms);
}

/* Roughly how many times longer the plan takes to issue than the unaltered frame. */
static double issue_ratio(const struct timed_replay *replay) {
    const double of_span = 2;
    const double of_flat_shader = 2.5;
    const double of_tiny_textures = 1;
    double added = of_span * (double)replay->plan.span_count;
    for (size_t i = 0; i < replay->event_count; i++) {
        unsigned mask = replay->plan.events[i].experiments;
        added += mask & EXPERIMENT_BIT(EXPERIMENT_FLAT_SHADER) ? of_flat_shader : 0;
        added += mask & EXPERIMENT_BIT(EXPERIMENT_2X2) ? of_tiny_textures : 0;
    }
    return 1 + added / (double)MAX_OF(replay->event_count, 1U);
}

void timed_replay_run_once(struct timed_replay *replay) {
    play(replay, margin * replay->plain_issue_ms * issue_ratio(replay));
}

void timed_replay_run_at_once(struct timed_replay *replay) {
    play(replay, 0);
}

static bool play_and_learn(struct timed_replay *replay, struct issue_history *history,
                           double head_start_ms) {
    const double max_slowing = 2; /* as when another thread shares the core */
    bool was_enough = play(replay, head_start_ms);
    double issue_ms = replay->result.issue_ms;
    /* The minimum, because a call that waits for the GPU also waits for the filler draws. */
    history->min_ms = history->min_ms > 0 ? MIN_OF(history->min_ms, issue_ms) : issue_ms;
    if (was_enough && history->min_ms > 0) {
        replay->issue_slowing = MIN_OF(issue_ms / history->min_ms, max_slowing);
    }
    double plain_ms = history->min_ms / issue_ratio(replay);
    replay->plain_issue_ms =
        replay->plain_issue_ms > 0 ? MIN_OF(replay->plain_issue_ms, plain_ms) : plain_ms;
    return was_enough;
}

void timed_replay_run(struct timed_replay *replay, struct issue_history *history) {
    const double retry_margin = 2;
    if (!replay->needs_head_start) {
        play(replay, 0);
        return;
    }
    double expected_ms =
        history->min_ms > 0 ? history->min_ms : replay->plain_issue_ms * issue_ratio(replay);
    bool was_enough = play_and_learn(replay, history, margin * replay->issue_slowing * expected_ms);
    double issue_ms = replay->result.issue_ms;
    if (was_enough || issue_ms >= MAX_HEAD_START_MS ||
        history->failed_retries == MAX_FAILED_RETRIES) {
        return;
    }
    was_enough = play_and_learn(replay, history, retry_margin * issue_ms);
    history->failed_retries = was_enough ? 0 : history->failed_retries + 1;
    if (history->failed_retries == MAX_FAILED_RETRIES) {
        log_debug(LOG_APP, "no head start outlasts the replay, so a call may wait for the GPU");
    }
}
