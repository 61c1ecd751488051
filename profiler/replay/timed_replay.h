/*
 * Timing replays of a frozen frame by a plan.
 *
 * A GPU that runs out of commands waits for the CPU, and a query would charge that wait to
 * whichever draw it fell in. So the CPU gets a head start: filler draws keep the GPU busy while the
 * frame is issued.
 */
#pragma once

#include "profiler/replay/replay_ops.h"

/* How long one kind of replay has taken to issue, which sets its head start. It starts zeroed. */
struct issue_history {
    double min_ms;
    /* In a row. No head start is long enough if a call in the frame waits for the GPU. */
    int failed_retries;
};

/* The caller fills in the plan's events and span count before each replay. */
struct timed_replay {
    struct replay_plan plan;
    struct replay_result result;
    size_t event_count;
    const struct replay_ops *ops;
    struct replay_timer *timer;
    bool needs_head_start;
    double plain_issue_ms; /* the least that a replay suggests for the unaltered frame */
    double issue_slowing;  /* of the latest replay that kept ahead, against the least of its kind */
    struct {
        double first_ms;
        double latest_ms[2]; /* the newest comes first */
    } filler_draw;
};

/* False without memory. timed_replay_finish is due either way, and also takes a zeroed one. */
bool timed_replay_init(struct timed_replay *replay, const struct replay_ops *ops,
                       const struct captured_frame *frame,
                       const struct timer_calibration *calibration, size_t max_spans);
void timed_replay_finish(struct timed_replay *replay);

/* Plans every event under these experiments, and no spans. Every plan starts from this one. */
void timed_replay_plan_whole(struct timed_replay *replay, unsigned experiment_mask);

/* Sets the result. It replays a second time if the head start proves too short. */
void timed_replay_run(struct timed_replay *replay, struct issue_history *history);

/* Never replays a second time, for when the caller checks the times in any case. */
void timed_replay_run_once(struct timed_replay *replay);

/* Replays with no head start, for when the times do not depend on one. */
void timed_replay_run_at_once(struct timed_replay *replay);

/*
 * Whether the GPU runs at another speed than at the first head start. One with little to do lowers
 * its clock, and the replays may raise it again.
 */
bool timed_replay_has_changed_speed(const struct timed_replay *replay);
