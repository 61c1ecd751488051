#include "profiler/replay/what_if.h"

#include "base/number.h"
#include "base/real_time.h"
#include "profiler/replay/timed_replay.h"

#include <assert.h>
#include <stdlib.h>

enum {
    MIN_ROUNDS = 3,
    MAX_ROUNDS = 41,
    TIMEOUT_MS = 3000,
};

static const unsigned case_experiments[WHAT_IF_COUNT] = {
    [WHAT_IF_AS_IS] = ALTER_WITHOUT_EDITS,
    [WHAT_IF_SKIPPED] = EXPERIMENT_BIT(EXPERIMENT_NO_DRAWS),
    [WHAT_IF_FLAT_SHADER] = ALTER_WITHOUT_EDITS | EXPERIMENT_BIT(EXPERIMENT_FLAT_SHADER),
    [WHAT_IF_TINY_TEXTURES] = ALTER_WITHOUT_EDITS | EXPERIMENT_BIT(EXPERIMENT_2X2),
};

struct what_if {
    const struct frame_summary *summary;
    struct profile *profile;
    size_t bucket;
    struct timed_replay replay;
    int64_t began_ns;
    size_t steps;
    enum variant_refusal flat_refusal;
    struct what_if_readings {
        bool changes_nothing;
        double ms[MAX_ROUNDS];
        struct issue_history history;
    } cases[WHAT_IF_COUNT];
};

struct what_if *what_if_create(const struct replay_ops *ops, const struct captured_frame *frame,
                               struct profile *profile, size_t bucket) {
    assert(profile->draw_count == frame->summary.draws.count);
    assert(bucket >= 1 && bucket <= profile->buckets.count);
    struct what_if *what_if = calloc(1, sizeof *what_if);
    if (!what_if) {
        return NULL;
    }
    *what_if = (struct what_if){&frame->summary, profile, bucket, .began_ns = real_time_ns()};
    if (!timed_replay_init(&what_if->replay, ops, frame, &profile->timer, 0)) {
        what_if_destroy(what_if);
        return NULL;
    }
    return what_if;
}

void what_if_destroy(struct what_if *what_if) {
    timed_replay_finish(&what_if->replay);
    free(what_if);
}

static bool is_in_bucket(const struct what_if *what_if, size_t event) {
    size_t draw_number = what_if->summary->events.items[event].draw_number;
    return draw_number && what_if->profile->draws[draw_number - 1].bucket == what_if->bucket;
}

static bool has_changed_bucket(const struct what_if *what_if) {
    for (size_t i = 0; i < what_if->replay.event_count; i++) {
        struct event_effects effects = what_if->replay.result.effects[i];
        if (is_in_bucket(what_if, i) &&
            (effects.has_flat_shader || effects.has_tiny_textures || effects.has_edited_shader)) {
            return true;
        }
    }
    return false;
}

/* The time with only a part of the bucket flat would understate what there is to save. */
static bool refuses_flat_shader(struct what_if *what_if) {
    for (size_t i = 0; i < what_if->replay.event_count; i++) {
        what_if->flat_refusal = variant_refusal_first(
            what_if->flat_refusal, what_if->replay.result.effects[i].flat_refusal);
    }
    return what_if->flat_refusal != VARIANT_NOT_REFUSED;
}

/* Round 0 only lets the driver compile its variants of the draws. */
static void time_case(struct what_if *what_if, enum what_if_case which, size_t round) {
    struct what_if_readings *readings = &what_if->cases[which];
    struct timed_replay *replay = &what_if->replay;
    timed_replay_plan_whole(replay, 0);
    for (size_t i = 0; i < replay->event_count; i++) {
        if (is_in_bucket(what_if, i)) {
            replay->plan.events[i].experiments = case_experiments[which];
        }
    }
    timed_replay_run(replay, &readings->history);
    readings->changes_nothing = (which == WHAT_IF_FLAT_SHADER && refuses_flat_shader(what_if)) ||
                                (which > WHAT_IF_SKIPPED && !has_changed_bucket(what_if));
    if (round > 0) {
        readings->ms[round - 1] = replay->result.between_ms;
    }
}

/*
 * The machine's speed drifts, so each case is compared with the unchanged frame of its own round:
 * ms = median(as_is) + median(case - as_is).
 */
static void publish(const struct what_if *what_if, size_t rounds) {
    struct profile_what_if *result = &what_if->profile->what_if;
    const double *as_is_ms = what_if->cases[WHAT_IF_AS_IS].ms;
    result->bucket = what_if->bucket;
    result->flat_refusal = what_if->flat_refusal;
    for (size_t which = 0; which < WHAT_IF_COUNT; which++) {
        bool is_change = which != WHAT_IF_AS_IS;
        size_t count = what_if->cases[which].changes_nothing ? 0 : rounds;
        double ms[MAX_ROUNDS];
        for (size_t round = 0; round < count; round++) {
            ms[round] = what_if->cases[which].ms[round] - (is_change ? as_is_ms[round] : 0);
        }
        double median_ms = number_median(ms, count);
        result->ms[which] = MAX_OF(0, median_ms + (is_change ? result->ms[WHAT_IF_AS_IS] : 0));
        result->noise_ms[which] = number_margin(ms, count, median_ms);
    }
}

double what_if_run_next(struct what_if *what_if) {
    size_t round = what_if->steps / WHAT_IF_COUNT;
    enum what_if_case which = what_if->steps % WHAT_IF_COUNT;
    assert(round <= MAX_ROUNDS);
    if (!what_if->cases[which].changes_nothing) {
        time_case(what_if, which, round);
    }
    what_if->steps++;
    double rounds = (double)what_if->steps / WHAT_IF_COUNT;
    double by_time = ns_to_ms(real_time_ns() - what_if->began_ns) / TIMEOUT_MS;
    double progress = CLAMP(by_time, rounds / (1 + MAX_ROUNDS), rounds / (1 + MIN_ROUNDS));
    if (progress >= 1) {
        publish(what_if, what_if->steps / WHAT_IF_COUNT - 1);
    }
    return MIN_OF(progress, 1);
}
