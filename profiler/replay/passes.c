#include "profiler/replay/passes.h"

#include "base/number.h"
#include "base/real_time.h"
#include "profiler/gl/experiments/override.h"
#include "profiler/gl/replay/coverage.h"
#include "profiler/gl/replay/labels.h"
#include "profiler/gl/replay/timed_replay.h"
#include "profiler/gl/timing/calibration.h"
#include "profiler/replay/timings.h"

#include <stdlib.h>

enum {
    FEWEST_ROUNDS = 3,
    TIMEOUT_MS = 3000,
};

struct passes {
    const struct frame *frame;
    struct profile *profile;
    struct timer timer;
    struct timings timings;
    enum ablation ablation; /* of the pass under way */
    size_t done;
    size_t rounds;
    int64_t began_ns;
    size_t draws_counted;
    struct {
        struct issuing alone[ABLATION_COUNT];
        struct issuing runs;
        struct issuing whole;
    } issuing;
};

struct passes *passes_create(const struct frame *frame, struct profile *profile,
                             enum timer_kind timer, struct error *error) {
    const struct frame_summary *summary = &frame->base.summary;
    struct passes *passes = calloc(1, sizeof *passes);
    error_format(error, "out of memory");
    if (!passes) {
        return NULL;
    }
    /* A query belongs to one context. */
    ARRAY_FOR_EACH (place, &frame->places) {
        timer = (*place)->context == frame->last_place->context ? timer : TIMER_FINISH;
    }
    *passes = (struct passes){frame, profile, .rounds = FEWEST_ROUNDS};
    struct timings *timings = &passes->timings;
    timings->event_count = summary->events.count;
    timings->events = calloc(timings->event_count + 1, sizeof *timings->events);
    if (!timings->events || !labels_assign(profile, frame) ||
        !calibration_run(&profile->timer, timer, error) ||
        !timer_init(&passes->timer, profile->timer.kind, timings->event_count)) {
        passes_destroy(passes);
        return NULL;
    }
    timings->timer = profile->timer;
    for (size_t i = 0; i < timings->event_count; i++) {
        timings->events[i].is_draw = summary->events.items[i].draw != NULL;
    }
    passes->began_ns = real_time_ns();
    return passes;
}

void passes_destroy(struct passes *passes) {
    timer_finish(&passes->timer);
    free(passes->timings.events);
    free(passes);
}

static struct timed_replay plan_replay(const struct passes *passes, struct replay_visitor visitor,
                                       struct issuing *issuing) {
    return (struct timed_replay){passes->frame, &passes->profile->timer, visitor, issuing};
}

static void time_event(void *data, const struct frame *frame, const struct frame_event *event) {
    struct passes *passes = data;
    size_t index = (size_t)(event - frame->base.summary.events.items);
    struct event_timings *timings = &passes->timings.events[index];
    struct override override;
    override_begin_event(&override, ablation_experiments[passes->ablation], event);
    timings->lacks_flat_shader |=
        ablation_has(passes->ablation, EXPERIMENT_FLAT_SHADER) && !override.altered.is_flat;
    timings->has_textures |= override.altered.swapped_count > 0;
    timer_begin_span(&passes->timer, index);
    replay_issue(frame, event);
    timer_end_span(&passes->timer, index);
    override_end(&override);
}

/* A driver compiles each variant of a draw at its first use, even one that reaches no pixel. */
static void warm_up(const struct passes *passes) {
    unsigned experiment_mask =
        ablation_experiments[passes->ablation] | EXPERIMENT_BIT(EXPERIMENT_NULL_VIEWPORT);
    replay_rewind(passes->frame);
    replay_play(passes->frame, REPLAY_WHOLE_FRAME, override_visitor(&experiment_mask));
}

static void time_alone(struct passes *passes) {
    struct timings *timings = &passes->timings;
    if (passes->profile->rounds == 0 && passes->ablation != ABLATION_FULL &&
        !ablation_has(passes->ablation, EXPERIMENT_NULL_VIEWPORT)) {
        warm_up(passes);
    }
    struct replay_visitor visitor = {time_event, passes};
    timed_replay_spans(plan_replay(passes, visitor, &passes->issuing.alone[passes->ablation]),
                       &passes->timer, timings->event_count);
    for (size_t i = 0; i < timings->event_count; i++) {
        readings_add(&timings->events[i].alone[passes->ablation], passes->timer.spans[i].ms);
        if (passes->ablation == ABLATION_FULL) {
            readings_add(&timings->events[i].gap, passes->timer.spans[i].gap_ms);
        }
    }
}

static void time_event_in_run(void *data, const struct frame *frame,
                              const struct frame_event *event) {
    struct passes *passes = data;
    size_t index = (size_t)(event - frame->base.summary.events.items);
    const struct event_timings *timings = &passes->timings.events[index];
    if (index == 0 || timings[-1].run != timings->run) {
        timer_begin_span(&passes->timer, timings->run);
    }
    override_replay(0, frame, event);
    if (index + 1 == passes->timings.event_count || timings[1].run != timings->run) {
        timer_end_span(&passes->timer, timings->run);
    }
}

static void time_runs(struct passes *passes) {
    size_t run_count = timings_plan_runs(&passes->timings);
    struct replay_visitor visitor = {time_event_in_run, passes};
    timed_replay_spans(plan_replay(passes, visitor, &passes->issuing.runs), &passes->timer,
                       run_count);
    timings_add_runs(&passes->timings, passes->timer.spans);
    /* A timestamp takes as long as ever, but a finish with nothing to wait for is next to free. */
    double marks_ms = passes->timer.kind == TIMER_QUERY
                          ? passes->profile->timer.floor_ms * (double)(run_count + 1)
                          : 0;
    readings_add(&passes->timings.between, MAX_OF(passes->timer.between_ms - marks_ms, 0));
}

/* These two are quick, and give the figures that matter most, so fewer rounds repeat them more. */
static void time_runs_and_frame(struct passes *passes) {
    static const unsigned no_experiments = 0;
    struct readings *whole_frame = &passes->timings.whole_frame;
    size_t due = 1 + (MAX_ROUNDS - 1) * passes->profile->rounds / (passes->rounds - 1);
    while (whole_frame->count < due) {
        time_runs(passes);
        readings_add(whole_frame,
                     timed_replay_whole(plan_replay(passes, override_visitor(&no_experiments),
                                                    &passes->issuing.whole)));
    }
}

/* A round runs each once, so that a drift in speed touches them all alike. */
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

/* The first round shows how many fit into the user's patience. A median wants an odd number. */
static void plan_rounds(struct passes *passes) {
    double affordable = TIMEOUT_MS / ns_to_ms(real_time_ns() - passes->began_ns + 1);
    passes->rounds = ((size_t)CLAMP(affordable, FEWEST_ROUNDS, MAX_ROUNDS) - 1) | 1;
}

void passes_run_next(struct passes *passes) {
    struct profile *profile = passes->profile;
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
        passes->draws_counted = coverage_count(passes->frame, profile, passes->draws_counted);
        profile->is_complete = passes->draws_counted == profile->draw_count;
    }
}

double passes_progress(const struct passes *passes) {
    const double timed_share = 0.9;
    double counted =
        (double)passes->draws_counted / (double)MAX_OF(passes->profile->draw_count, 1U);
    /* By the rounds that are sure to come, the bar would go back once more are planned. */
    size_t planned =
        passes->profile->rounds ? timed_pass_count(passes) : MAX_ROUNDS * COUNT_OF(round_passes);
    return timed_share * (double)passes->done / (double)planned + (1 - timed_share) * counted;
}
