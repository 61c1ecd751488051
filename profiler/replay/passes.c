#include "profiler/replay/passes.h"

#include "base/log.h"
#include "base/number.h"
#include "base/real_time.h"
#include "profiler/replay/ladder.h"

#include <assert.h>
#include <stdlib.h>

enum {
    MIN_ROUNDS = 3,
    MAX_ROUNDS = MAX_READINGS,
    TIMEOUT_MS = 3000,
    MAX_COUNTING_PASS_MS = 400, /* the window is not served during a pass */
};

struct passes {
    const struct replay_ops *ops;
    const struct captured_frame *frame;
    struct profile *profile;
    enum profile_depth depth;
    struct timed_replay replay;
    struct timings timings;
    struct ladder ladder;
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
                             enum profile_depth depth, struct error *error) {
    const struct frame_summary *summary = &frame->summary;
    assert(profile->draw_count == summary->draws.count && profile->labels.count == 0);
    if (!ops->prepare(frame, profile, setting, error)) {
        return NULL;
    }
    struct passes *passes = calloc(1, sizeof *passes);
    if (!passes) {
        goto out_of_memory;
    }
    *passes = (struct passes){ops, frame, profile, depth, .rounds = MIN_ROUNDS};
    struct timings *timings = &passes->timings;
    timings->timer = profile->timer;
    timings->event_count = summary->events.count;
    timings->events = calloc(timings->event_count + 1, sizeof *timings->events);
    if (!timings->events ||
        !timed_replay_init(&passes->replay, ops, frame, &profile->timer, timings->event_count)) {
        goto destroy_passes;
    }
    for (size_t i = 0; i < timings->event_count; i++) {
        const struct frame_event *event = &summary->events.items[i];
        timings->events[i].kind = event->kind;
        timings->events[i].is_one_quad = event->triangles == 1 || event->triangles == 2;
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

/*
 * Finds which draws an ablation applies to. A driver compiles each variant of a draw at its first
 * use, even one that reaches no pixel, so this is also the warm-up.
 */
static bool try_ablation(struct passes *passes, int ablation) {
    struct timed_replay *replay = &passes->replay;
    struct timings *timings = &passes->timings;
    if (passes->profile->rounds > 0) {
        return false;
    }
    timed_replay_plan_whole(replay, ablation_experiments[ablation]);
    timed_replay_run_at_once(replay);
    timings->has_transfer_calls = replay->result.has_transfer_calls;
    timings->has_read_backs = replay->result.has_read_backs;
    for (size_t i = 0; i < replay->event_count; i++) {
        struct event_timings *event = &timings->events[i];
        struct event_effects effects = replay->result.effects[i];
        if (event->kind == FRAME_EVENT_DRAW) {
            event->lacks_flat_shader |=
                ablation_has(ablation, EXPERIMENT_FLAT_SHADER) && !effects.has_flat_shader;
            event->flat_refusal = variant_refusal_first(event->flat_refusal, effects.flat_refusal);
            event->has_textures |= effects.has_tiny_textures;
            event->lacks_scissor |= !effects.is_scissored;
        }
    }
    return true;
}

/* Each event is a span of its own. */
static bool time_alone(struct passes *passes, int ablation) {
    struct timed_replay *replay = &passes->replay;
    timed_replay_plan_whole(replay, 0);
    for (size_t i = 0; i < replay->event_count; i++) {
        replay->plan.events[i] = (struct planned_event){ablation_experiments[ablation], i};
    }
    replay->plan.span_count = replay->event_count;
    timed_replay_run(replay, &passes->history.alone[ablation]);
    for (size_t i = 0; i < replay->event_count; i++) {
        struct event_timings *event = &passes->timings.events[i];
        readings_add(&event->alone[ablation], replay->result.spans[i].ms);
        if (ablation == ABLATION_FULL) {
            readings_add(&event->gap, replay->result.spans[i].gap_ms);
        }
    }
    return true;
}

static void time_runs(struct passes *passes) {
    struct timings *timings = &passes->timings;
    struct timed_replay *replay = &passes->replay;
    size_t run_count = timings_plan_runs(timings);
    timed_replay_plan_whole(replay, 0);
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
static bool time_runs_and_frame(struct passes *passes, int unused) {
    (void)unused;
    size_t due = 1 + (MAX_ROUNDS - 1) * passes->profile->rounds / (passes->rounds - 1);
    while (passes->timings.whole_frame.count < due) {
        time_runs(passes);
        time_whole_frame(passes);
    }
    return true;
}

static bool time_rung(struct passes *passes, int rung) {
    return ladder_time(&passes->ladder, rung, &passes->timings, &passes->replay);
}

/* A round runs each pass once, so that a drift in speed affects them all alike. */
static const struct pass {
    bool (*run)(struct passes *passes, int which); /* false if it had nothing to do */
    int which;
    enum profile_depth depth;
} round_passes[] = {
    {time_alone, ABLATION_FULL, PROFILE_TIMES},
    {time_runs_and_frame, 0, PROFILE_TIMES},
    {try_ablation, ABLATION_SCISSORED},
    {try_ablation, ABLATION_FLAT_SCISSORED},
    {time_alone, ABLATION_TINY_TEXTURES, PROFILE_TIMES},
    {time_alone, ABLATION_SCISSORED, PROFILE_TIMES},
    {time_alone, ABLATION_FLAT, PROFILE_TIMES},
    {time_alone, ABLATION_FLAT_SCISSORED, PROFILE_TIMES},
};

enum {
    PASSES_IN_ROUND = COUNT_OF(round_passes) + RUNG_COUNT
};

/* The ladder's rungs follow the table. */
static struct pass pass_at(size_t index) {
    return index < COUNT_OF(round_passes)
               ? round_passes[index]
               : (struct pass){time_rung, (int)(index - COUNT_OF(round_passes))};
}

static size_t timed_pass_count(const struct passes *passes) {
    return passes->rounds * PASSES_IN_ROUND;
}

/* The first round shows how many fit into the timeout. A median needs an odd number. */
static void plan_rounds(struct passes *passes) {
    double affordable = TIMEOUT_MS / ns_to_ms(real_time_ns() - passes->began_ns + 1);
    passes->rounds = ((size_t)CLAMP(affordable, MIN_ROUNDS, MAX_ROUNDS) - 1) | 1;
    log_debug(LOG_VHUD, "the profile takes %zu rounds, and %.1f fit into its timeout",
              passes->rounds, affordable);
}

static void sum_up(struct passes *passes) {
    struct profile *profile = passes->profile;
    if (profile->rounds > 0) {
        profile->totals = ladder_sum_up(&passes->ladder, &passes->timings);
    }
    if (passes->depth == PROFILE_TOTALS) {
        profile->frame_ms = profile->totals.whole.ms;
        return;
    }
    timings_sum_up(&passes->timings, profile);
    profile->frame_ms += ladder_read_backs_ms(&passes->ladder);
    profile->between_ms += ladder_read_backs_ms(&passes->ladder);
    totals_scale_to(&profile->totals, profile->frame_ms);
}

/* Runs up to the next pass that has something to do, or to the end of the round. */
static bool run_timed_pass(struct passes *passes) {
    bool is_first = passes->done == 0;
    bool has_run = false;
    bool has_ended_round = false;
    while (!has_run && !has_ended_round) {
        struct pass pass = pass_at(passes->done++ % PASSES_IN_ROUND);
        has_run = pass.depth <= passes->depth && pass.run(passes, pass.which);
        has_ended_round = passes->done % PASSES_IN_ROUND == 0;
    }
    passes->profile->rounds = passes->done / PASSES_IN_ROUND;
    if (passes->done == PASSES_IN_ROUND) {
        plan_rounds(passes);
    }
    if (is_first || has_ended_round) {
        sum_up(passes);
    }
    return is_first || has_ended_round;
}

bool passes_run_next(struct passes *passes) {
    struct profile *profile = passes->profile;
    assert(!profile->is_complete);
    if (passes->done < timed_pass_count(passes)) {
        bool has_changed = run_timed_pass(passes);
        profile->is_complete =
            passes->depth < PROFILE_PIXELS && passes->done == timed_pass_count(passes);
        return has_changed;
    }
    passes->draws_counted = passes->ops->count_pixels(passes->frame, profile, passes->draws_counted,
                                                      MAX_COUNTING_PASS_MS);
    profile->is_complete = passes->draws_counted == profile->draw_count;
    return true;
}

double passes_progress(const struct passes *passes) {
    double timed_share = passes->depth == PROFILE_PIXELS ? 0.9 : 1;
    double counted =
        (double)passes->draws_counted / (double)MAX_OF(passes->profile->draw_count, 1U);
    /* Until the rounds are planned it assumes the most, so that the progress never falls. */
    size_t planned =
        passes->profile->rounds ? timed_pass_count(passes) : (size_t)MAX_ROUNDS * PASSES_IN_ROUND;
    return timed_share * (double)passes->done / (double)planned + (1 - timed_share) * counted;
}
