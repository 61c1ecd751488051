#include "profiler/replay/passes.h"

#include "base/log.h"
#include "base/number.h"
#include "base/real_time.h"
#include "profiler/replay/timed_replay.h"
#include "profiler/replay/timings.h"

#include <assert.h>
#include <stdlib.h>

enum {
    MIN_ROUNDS = 3,
    TIMEOUT_MS = 3000,
    MAX_COUNTING_PASS_MS = 400, /* the window is not served during a pass */
};

struct passes {
    const struct replay_ops *ops;
    const struct captured_frame *frame;
    struct profile *profile;
    struct timed_replay replay;
    struct timings timings;
    enum ablation ablation; /* of the pass under way */
    size_t done;
    size_t rounds;
    int64_t began_ns;
    size_t draws_counted;
    struct {
        struct issue_history alone[ABLATION_COUNT];
        struct issue_history runs;
        struct issue_history whole;
    } history;
};

struct passes *passes_create(const struct replay_ops *ops, const struct captured_frame *frame,
                             struct profile *profile, enum timer_kind setting,
                             struct error *error) {
    const struct frame_summary *summary = &frame->summary;
    assert(profile->draw_count == summary->draws.count && profile->labels.count == 0);
    if (!ops->prepare(frame, profile, setting, error)) {
        return NULL;
    }
    struct passes *passes = calloc(1, sizeof *passes);
    if (!passes) {
        goto out_of_memory;
    }
    *passes = (struct passes){ops, frame, profile, .rounds = MIN_ROUNDS};
    struct timings *timings = &passes->timings;
    timings->timer = profile->timer;
    timings->event_count = summary->events.count;
    timings->events = calloc(timings->event_count + 1, sizeof *timings->events);
    if (!timings->events ||
        !timed_replay_init(&passes->replay, ops, frame, &profile->timer, timings->event_count)) {
        goto destroy_passes;
    }
    for (size_t i = 0; i < timings->event_count; i++) {
        timings->events[i].is_draw = summary->events.items[i].draw_number != 0;
    }
    passes->began_ns = real_time_ns();
    return passes;

destroy_passes:
    passes_destroy(passes);
out_of_memory:
    error_format(error, "out of memory");
    return NULL;
}

void passes_destroy(struct passes *passes) {
    timed_replay_finish(&passes->replay);
    free(passes->timings.events);
    free(passes);
}

/* A driver compiles each variant of a draw at its first use, even one that reaches no pixel. */
static void warm_up(struct passes *passes) {
    timed_replay_plan_whole(&passes->replay, ablation_experiments[passes->ablation] |
                                                 EXPERIMENT_BIT(EXPERIMENT_NULL_VIEWPORT));
    timed_replay_warm_up(&passes->replay);
}

/* Each event is a span of its own. */
static void time_alone(struct passes *passes) {
    enum ablation ablation = passes->ablation;
    struct timed_replay *replay = &passes->replay;
    if (passes->profile->rounds == 0 && ablation != ABLATION_FULL &&
        !ablation_has(ablation, EXPERIMENT_NULL_VIEWPORT)) {
        warm_up(passes);
    }
    for (size_t i = 0; i < replay->event_count; i++) {
        replay->plan.events[i] = (struct planned_event){ablation_experiments[ablation], i};
    }
    replay->plan.span_count = replay->event_count;
    timed_replay_run(replay, &passes->history.alone[ablation]);
    for (size_t i = 0; i < replay->event_count; i++) {
        struct event_timings *event = &passes->timings.events[i];
        struct event_effects effects = replay->result.effects[i];
        event->lacks_flat_shader |=
            ablation_has(ablation, EXPERIMENT_FLAT_SHADER) && !effects.has_flat_shader;
        event->flat_refusal = variant_refusal_first(event->flat_refusal, effects.flat_refusal);
        event->has_textures |= effects.has_tiny_textures;
        readings_add(&event->alone[ablation], replay->result.spans[i].ms);
        if (ablation == ABLATION_FULL) {
            readings_add(&event->gap, replay->result.spans[i].gap_ms);
        }
    }
}

static void time_runs(struct passes *passes) {
    struct timings *timings = &passes->timings;
    struct timed_replay *replay = &passes->replay;
    size_t run_count = timings_plan_runs(timings);
    for (size_t i = 0; i < replay->event_count; i++) {
        replay->plan.events[i] = (struct planned_event){.span = timings->events[i].run};
    }
    replay->plan.span_count = run_count;
    timed_replay_run(replay, &passes->history.runs);
    timings_add_runs(timings, replay->result.spans);
    /* Each gap holds one timestamp. A query costs time, but a wait for an idle GPU does not. */
    double overhead_ms =
        timings->timer.kind == TIMER_QUERY ? timings->timer.floor_ms * (double)(run_count + 1) : 0;
    readings_add(&timings->between, MAX_OF(replay->result.between_ms - overhead_ms, 0));
}

static void time_whole_frame(struct passes *passes) {
    timed_replay_plan_whole(&passes->replay, 0);
    timed_replay_run(&passes->replay, &passes->history.whole);
    readings_add(&passes->timings.whole_frame, passes->replay.result.between_ms);
}

/* These two are quick and matter most, so they get MAX_ROUNDS readings however few the rounds. */
static void time_runs_and_frame(struct passes *passes) {
    size_t due = 1 + (MAX_ROUNDS - 1) * passes->profile->rounds / (passes->rounds - 1);
    while (passes->timings.whole_frame.count < due) {
        time_runs(passes);
        time_whole_frame(passes);
    }
}

/* A round runs each pass once, so that a drift in speed affects them all alike. */
static const struct {
    void (*run)(struct passes *passes);
    enum ablation ablation;
} round_passes[] = {
    {time_alone, ABLATION_FULL},          {time_runs_and_frame},
    {time_alone, ABLATION_TINY_TEXTURES}, {time_alone, ABLATION_SCISSORED},
    {time_alone, ABLATION_FLAT},          {time_alone, ABLATION_FLAT_SCISSORED},
};

static size_t timed_pass_count(const struct passes *passes) {
    return passes->rounds * COUNT_OF(round_passes);
}

/* The first round shows how many fit into the timeout. A median needs an odd number. */
static void plan_rounds(struct passes *passes) {
    double affordable = TIMEOUT_MS / ns_to_ms(real_time_ns() - passes->began_ns + 1);
    passes->rounds = ((size_t)CLAMP(affordable, MIN_ROUNDS, MAX_ROUNDS) - 1) | 1;
    log_debug(LOG_VHUD, "the profile takes %zu rounds, and %.1f fit into its timeout",
              passes->rounds, affordable);
}

void passes_run_next(struct passes *passes) {
    struct profile *profile = passes->profile;
    assert(!profile->is_complete);
    if (passes->done < timed_pass_count(passes)) {
        size_t pass = passes->done++ % COUNT_OF(round_passes);
        passes->ablation = round_passes[pass].ablation;
        round_passes[pass].run(passes);
        timings_sum_up(&passes->timings, profile);
        profile->rounds = passes->done / COUNT_OF(round_passes);
        if (passes->done == COUNT_OF(round_passes)) {
            plan_rounds(passes);
        }
    } else {
        passes->draws_counted = passes->ops->count_pixels(
            passes->frame, profile, passes->draws_counted, MAX_COUNTING_PASS_MS);
        profile->is_complete = passes->draws_counted == profile->draw_count;
    }
}

double passes_progress(const struct passes *passes) {
    const double timed_share = 0.9;
    double counted =
        (double)passes->draws_counted / (double)MAX_OF(passes->profile->draw_count, 1U);
    /* Until the rounds are planned it assumes the most, so that the progress never falls. */
    size_t planned =
        passes->profile->rounds ? timed_pass_count(passes) : MAX_ROUNDS * COUNT_OF(round_passes);
    return timed_share * (double)passes->done / (double)planned + (1 - timed_share) * counted;
}
