#include "profiler/passes.h"

#include "base/number.h"
#include "base/real_time.h"
#include "profiler/buckets.h"
#include "profiler/calibration.h"
#include "profiler/override.h"
#include "profiler/timer.h"

#include <stdlib.h>

/* A round runs every rung once, so that a drift in speed touches them all alike. */
enum rung_id {
    RUNG_FULL,
    RUNG_TINY_TEXTURES,
    RUNG_FLAT,
    RUNG_FLAT_SCISSORED,
    RUNG_SCISSORED,
    RUNG_COUNT,
    PASS_WHOLE_FRAME = RUNG_COUNT,
    PASSES_PER_ROUND,
};

enum {
    TINY = EXPERIMENT_BIT(EXPERIMENT_2X2),
    SCISSORED = EXPERIMENT_BIT(EXPERIMENT_NULL_VIEWPORT),
    FEWEST_ROUNDS = 3,
    MOST_ROUNDS = 9,
    PATIENCE_MS = 4000,
};

static const struct rung {
    unsigned experiments;
    bool is_flat;
} rungs[RUNG_COUNT] = {
    [RUNG_FULL] = {0, false},
    [RUNG_TINY_TEXTURES] = {TINY, false},
    [RUNG_FLAT] = {TINY, true},
    [RUNG_FLAT_SCISSORED] = {TINY | SCISSORED, true},
    [RUNG_SCISSORED] = {TINY | SCISSORED, false},
};

struct event_times {
    double ms[RUNG_COUNT][MOST_ROUNDS];
    bool lacks_flat_shader;
    bool has_textures;
};

struct passes {
    const struct frame *frame;
    struct profile *profile;
    struct timer timer;
    struct event_times *events;
    double frame_ms[MOST_ROUNDS];
    size_t done; /* passes; the first round only warms the driver up */
    size_t rounds;
    int64_t round_began_ns;
};

struct passes *passes_create(const struct frame *frame, enum timer_kind timer,
                             struct error *error) {
    const struct frame_summary *summary = &frame->summary;
    struct passes *passes = calloc(1, sizeof *passes);
    error_format(error, "out of memory");
    if (!passes) {
        return NULL;
    }
    /* A query belongs to one context. */
    ARRAY_FOR_EACH (place, &frame->places) {
        timer = (*place)->context == frame->last_place->context ? timer : TIMER_FINISH;
    }
    passes->frame = frame;
    passes->rounds = MOST_ROUNDS;
    passes->profile = profile_create(summary->number, summary->draws.count);
    passes->events = calloc(summary->events.count + 1, sizeof *passes->events);
    if (!passes->profile || !passes->events || !buckets_assign(passes->profile, frame) ||
        !calibration_run(&passes->profile->timer, timer, error) ||
        !timer_init(&passes->timer, passes->profile->timer.kind, summary->events.count)) {
        passes_destroy(passes);
        return NULL;
    }
    return passes;
}

void passes_destroy(struct passes *passes) {
    timer_finish(&passes->timer);
    profile_destroy(passes->profile);
    free(passes->events);
    free(passes);
}

static void time_event(void *data, const struct frame *frame, const struct frame_event *event) {
    struct passes *passes = data;
    size_t index = (size_t)(event - frame->summary.events.items);
    struct rung rung = rungs[event->draw_number ? passes->done % PASSES_PER_ROUND : RUNG_FULL];
    struct override override = {0};
    override_begin_event(&override, rung.experiments, event);
    GLuint app_program = 0;
    bool is_flat = rung.is_flat && gl_twin_use_flat(&app_program);
    passes->events[index].lacks_flat_shader |= rung.is_flat && !is_flat;
    passes->events[index].has_textures |= override.sampled_count > 0;

    timer_begin_span(&passes->timer, index);
    replay_issue(frame, event);
    timer_end_span(&passes->timer, index);

    if (is_flat) {
        gl_UseProgram(app_program);
    }
    override_end(&override);
}

static double time_whole_frame(const struct frame *frame) {
    static const unsigned no_experiments = 0;
    gl_Finish();
    int64_t began_ns = real_time_ns();
    replay_play(frame, REPLAY_WHOLE_FRAME, override_visitor(&no_experiments));
    gl_Finish();
    return ns_to_ms(real_time_ns() - began_ns);
}

static size_t pass_count(const struct passes *passes) {
    return (1 + passes->rounds) * PASSES_PER_ROUND;
}

/* The first measured round shows how many more fit into the user's patience. */
static void pace_rounds(struct passes *passes) {
    if (passes->done == PASSES_PER_ROUND) {
        passes->round_began_ns = real_time_ns();
    } else if (passes->done == (size_t)2 * PASSES_PER_ROUND) {
        double affordable = PATIENCE_MS / ns_to_ms(real_time_ns() - passes->round_began_ns + 1);
        passes->rounds = (size_t)CLAMP(affordable, FEWEST_ROUNDS, MOST_ROUNDS) | 1;
    }
}

bool passes_run_next(struct passes *passes) {
    size_t pass = passes->done % PASSES_PER_ROUND;
    /* The warm-up's times are overwritten by the next round's. */
    size_t round = MAX_OF(passes->done / PASSES_PER_ROUND, 1U) - 1;
    replay_rewind(passes->frame);
    if (pass == PASS_WHOLE_FRAME) {
        passes->frame_ms[round] = time_whole_frame(passes->frame);
    } else {
        replay_play(passes->frame, REPLAY_WHOLE_FRAME, (struct replay_visitor){time_event, passes});
        timer_collect(&passes->timer);
        for (size_t i = 0; i < passes->timer.span_count; i++) {
            passes->events[i].ms[pass][round] = passes->timer.ms[i];
        }
    }
    passes->done++;
    pace_rounds(passes);
    return passes->done < pass_count(passes);
}

double passes_progress(const struct passes *passes) {
    return (double)passes->done / (double)pass_count(passes);
}

static void sum_up_draw(struct profile_draw *draw, struct event_times *times, size_t rounds,
                        double floor_ms) {
    double medians[RUNG_COUNT];
    for (size_t rung = 0; rung < RUNG_COUNT; rung++) {
        bool is_missing = rungs[rung].is_flat && times->lacks_flat_shader;
        medians[rung] = is_missing ? UNKNOWN : number_median(times->ms[rung], rounds);
    }
    draw->ms = medians[RUNG_FULL];
    draw->noise_ms = number_spread(times->ms[RUNG_FULL], rounds, draw->ms);
    /* Without textures the two rungs are the same draw, and any difference is noise. */
    struct rung_times ladder = {
        .full = draw->ms,
        .tiny_textures = times->has_textures ? medians[RUNG_TINY_TEXTURES] : draw->ms,
        .flat = medians[RUNG_FLAT],
        .flat_scissored = medians[RUNG_FLAT_SCISSORED],
        .scissored = medians[RUNG_SCISSORED],
    };
    profile_estimate_units(draw, ladder, floor_ms);
}

struct profile *passes_take_profile(struct passes *passes) {
    struct profile *profile = passes->profile;
    const struct frame_summary *summary = &passes->frame->summary;
    passes->profile = NULL;
    profile->rounds = passes->rounds;
    profile->frame_ms = number_median(passes->frame_ms, passes->rounds);
    for (size_t i = 0; i < summary->events.count; i++) {
        size_t draw_number = summary->events.items[i].draw_number;
        if (draw_number) {
            sum_up_draw(&profile->draws[draw_number - 1], &passes->events[i], passes->rounds,
                        profile->timer.floor_ms);
        } else {
            profile->others_ms += number_median(passes->events[i].ms[RUNG_FULL], passes->rounds);
        }
    }
    profile_rank(profile);
    return profile;
}
