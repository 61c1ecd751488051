#include "profiler/replay/what_if.h"

#include "base/number.h"
#include "base/real_time.h"
#include "profiler/gl/experiments/override.h"

enum {
    FEWEST_ROUNDS = 3,
    TIMEOUT_MS = 3000,
};

static const unsigned alterations[WHAT_IF_COUNT] = {
    [WHAT_IF_AS_IS] = ALTER_WITHOUT_EDITS,
    [WHAT_IF_SKIPPED] = EXPERIMENT_BIT(EXPERIMENT_NO_DRAWS),
    [WHAT_IF_FLAT_SHADER] = ALTER_WITHOUT_EDITS | EXPERIMENT_BIT(EXPERIMENT_FLAT_SHADER),
    [WHAT_IF_TINY_TEXTURES] = ALTER_WITHOUT_EDITS | EXPERIMENT_BIT(EXPERIMENT_2X2),
};

struct trial {
    const struct what_if *what_if;
    enum what_if_case which;
    bool has_changed_a_draw;
};

static void play_event(void *data, const struct frame *frame, const struct frame_event *event) {
    struct trial *trial = data;
    const struct what_if *what_if = trial->what_if;
    if (!event->draw || what_if->profile->draws[event->draw_number - 1].bucket != what_if->bucket) {
        override_replay(0, frame, event);
        return;
    }
    struct override override;
    if (override_begin_event(&override, alterations[trial->which], event)) {
        replay_issue(frame, event);
    }
    trial->has_changed_a_draw |= trial->which <= WHAT_IF_SKIPPED || override.altered.is_flat ||
                                 override.altered.swapped_count > 0 || override.edit.is_used;
    override_end(&override);
}

/* Each is held against the unchanged frame of its own round, since the machine's speed drifts. */
static void publish(const struct what_if *what_if, size_t rounds) {
    struct profile_what_if *result = &what_if->profile->what_if;
    result->bucket = what_if->bucket;
    for (size_t which = 0; which < WHAT_IF_COUNT; which++) {
        bool is_change = which != WHAT_IF_AS_IS;
        size_t count = what_if->is_moot[which] ? 0 : rounds;
        double ms[WHAT_IF_MAX_ROUNDS];
        for (size_t round = 0; round < count; round++) {
            ms[round] =
                what_if->ms[which][round] - (is_change ? what_if->ms[WHAT_IF_AS_IS][round] : 0);
        }
        double median_ms = number_median(ms, count);
        result->ms[which] = MAX_OF(0, median_ms + (is_change ? result->ms[WHAT_IF_AS_IS] : 0));
        result->noise_ms[which] = number_margin(ms, count, median_ms);
    }
}

/* The cases take turns, and the first round only warms the driver up. */
double what_if_run_next(struct what_if *what_if) {
    struct trial trial = {what_if, what_if->done % WHAT_IF_COUNT};
    if (what_if->done == 0) {
        what_if->began_ns = real_time_ns();
    }
    if (!what_if->is_moot[trial.which]) {
        double ms = timed_replay_whole((struct timed_replay){what_if->frame,
                                                             &what_if->profile->timer,
                                                             {play_event, &trial},
                                                             &what_if->issuing[trial.which]});
        what_if->is_moot[trial.which] = !trial.has_changed_a_draw;
        if (what_if->done >= WHAT_IF_COUNT) {
            what_if->ms[trial.which][what_if->done / WHAT_IF_COUNT - 1] = ms;
        }
    }
    what_if->done++;
    double rounds = (double)what_if->done / WHAT_IF_COUNT;
    double by_patience = ns_to_ms(real_time_ns() - what_if->began_ns) / TIMEOUT_MS;
    double progress =
        CLAMP(by_patience, rounds / (1 + WHAT_IF_MAX_ROUNDS), rounds / (1 + FEWEST_ROUNDS));
    if (progress >= 1) {
        publish(what_if, what_if->done / WHAT_IF_COUNT - 1);
    }
    return MIN_OF(progress, 1);
}
