#include "profiler/replay/ladder.h"

#include "base/number.h"

#include <assert.h>

enum {
    TINY = EXPERIMENT_BIT(EXPERIMENT_2X2),
    FLAT = EXPERIMENT_BIT(EXPERIMENT_FLAT_SHADER),
    SCISSORED = EXPERIMENT_BIT(EXPERIMENT_NULL_VIEWPORT),
    CUT = SCISSORED | ALTER_TO_ONE_PRIMITIVE,
};

/* What an event, or the frame, has in it. */
enum {
    DRAWS = 1 << 0,
    TEXTURED = 1 << 1,
    REFUSING = 1 << 2,
    FINE_MESHES = 1 << 3,
    MESHES = 1 << 4,
    DISPATCHES = 1 << 5,
    BLITS = 1 << 6,
    TRANSFER_CALLS = 1 << 7,
    READ_BACKS = 1 << 8,
    EVENTS = DRAWS | DISPATCHES | BLITS,
};

/* Work goes before the work that feeds it, so that nothing runs on data that was never made. */
static const struct {
    unsigned needs; /* any of these */
    unsigned experiments;
    unsigned scissors;
    unsigned skips;
} rungs[RUNG_COUNT] = {
    [RUNG_SCISSORED] = {DRAWS, SCISSORED},
    [RUNG_TINY] = {TEXTURED | REFUSING, TINY},
    [RUNG_TINY_ATTRIBUTABLE] = {REFUSING, TINY, .scissors = REFUSING},
    [RUNG_TINY_SCISSORED] = {TEXTURED | REFUSING, TINY | SCISSORED},
    [RUNG_FLAT] = {DRAWS, FLAT, .scissors = REFUSING},
    [RUNG_FLAT_COARSE] = {FINE_MESHES, FLAT, .scissors = REFUSING | FINE_MESHES},
    [RUNG_FLAT_SCISSORED] = {DRAWS, FLAT | SCISSORED},
    [RUNG_CUT] = {MESHES, CUT},
    [RUNG_NO_DISPATCHES] = {DISPATCHES, CUT, .skips = DISPATCHES},
    [RUNG_NO_BLITS] = {BLITS, CUT, .skips = DISPATCHES | BLITS},
    [RUNG_CALLS] = {TRANSFER_CALLS, .skips = EVENTS},
    [RUNG_STATE] = {TRANSFER_CALLS, .skips = EVENTS | TRANSFER_CALLS},
    [RUNG_READ_BACKS] = {READ_BACKS},
};

static unsigned contents_of(const struct event_timings *event) {
    if (event->kind != FRAME_EVENT_DRAW) {
        return event->kind == FRAME_EVENT_DISPATCH ? DISPATCHES : BLITS;
    }
    return DRAWS | (event->has_textures ? TEXTURED : 0) |
           (event->lacks_flat_shader || event->lacks_scissor ? REFUSING : 0) |
           (event->is_fine_mesh ? FINE_MESHES : 0) | (event->is_one_quad ? 0 : MESHES);
}

static struct planned_event plan_event(enum rung rung, const struct event_timings *event) {
    unsigned contents = contents_of(event);
    unsigned mask = rungs[rung].experiments | (contents & rungs[rung].scissors ? SCISSORED : 0);
    mask &= event->has_textures ? ~0U : ~(unsigned)TINY;
    mask &= event->is_one_quad ? ~(unsigned)ALTER_TO_ONE_PRIMITIVE : ~0U;
    bool is_skipped =
        (contents & rungs[rung].skips) || (event->lacks_scissor && (mask & SCISSORED));
    return (struct planned_event){mask, REPLAY_NO_SPAN, is_skipped};
}

bool ladder_time(struct ladder *ladder, enum rung rung, const struct timings *timings,
                 struct timed_replay *replay) {
    unsigned contents = (timings->has_transfer_calls ? TRANSFER_CALLS : 0) |
                        (timings->has_read_backs ? READ_BACKS : 0);
    timed_replay_plan_whole(replay, 0);
    for (size_t i = 0; i < timings->event_count; i++) {
        contents |= contents_of(&timings->events[i]);
        replay->plan.events[i] = plan_event(rung, &timings->events[i]);
    }
    if (rung != RUNG_FULL && !(contents & rungs[rung].needs)) {
        return false;
    }
    if (rung == RUNG_READ_BACKS) {
        replay->plan.reads_back = true;
        timed_replay_run_at_once(replay);
        readings_add(&ladder->readings[rung], replay->result.read_backs_ms);
        return true;
    }
    struct issue_history *history = &ladder->history[rung];
    if (rung != RUNG_FULL && rungs[rung].experiments != TINY && rungs[rung].experiments != FLAT) {
        timed_replay_expect_like(history, &history[-1]);
    }
    replay->plan.skips_transfer_calls = rungs[rung].skips & TRANSFER_CALLS;
    timed_replay_run(replay, history);
    readings_add(&ladder->readings[rung], replay->result.between_ms);
    return true;
}

static double median_or_zero(struct readings readings) {
    return readings.count ? readings_median(readings) : 0;
}

double ladder_read_backs_ms(const struct ladder *ladder) {
    return median_or_zero(ladder->readings[RUNG_READ_BACKS]);
}

double ladder_calls_ms(const struct ladder *ladder) {
    return median_or_zero(ladder->readings[RUNG_CALLS]);
}

/* A rung that does not apply is the same replay as this one. */
static const enum rung stand_ins[RUNG_COUNT] = {
    [RUNG_SCISSORED] = RUNG_FULL,
    [RUNG_TINY] = RUNG_FULL,
    [RUNG_TINY_ATTRIBUTABLE] = RUNG_TINY,
    [RUNG_TINY_SCISSORED] = RUNG_SCISSORED,
    [RUNG_FLAT] = RUNG_FULL,
    [RUNG_FLAT_COARSE] = RUNG_FLAT,
    [RUNG_FLAT_SCISSORED] = RUNG_SCISSORED,
    [RUNG_CUT] = RUNG_SCISSORED,
    [RUNG_NO_DISPATCHES] = RUNG_CUT,
    [RUNG_NO_BLITS] = RUNG_NO_DISPATCHES,
};

/* Returns `ms`, or with `is_bounded` no more than is `left`, and takes that from what is left. */
static double take(double *left_ms, double ms, bool is_bounded) {
    ms = is_bounded ? CLAMP(ms, 0, *left_ms) : ms;
    *left_ms -= ms;
    return ms;
}

/* Noise can make a saving negative. With `is_bounded` its neighbours pay for that. */
static void divide(const double *ms, enum timer_kind timer, bool is_bounded, double *parts) {
    double left_ms = ms[RUNG_FULL];
    double pixels_ms = take(&left_ms, left_ms - ms[RUNG_SCISSORED], is_bounded);
    double tiny_ms = ms[RUNG_TINY] - ms[RUNG_TINY_SCISSORED];
    double flat_ms = ms[RUNG_FLAT] - ms[RUNG_FLAT_SCISSORED];
    parts[TOTAL_TEXTURE] = take(&pixels_ms, pixels_ms - tiny_ms, is_bounded);
    parts[TOTAL_UNATTRIBUTED] =
        take(&pixels_ms, ms[RUNG_TINY] - ms[RUNG_TINY_ATTRIBUTABLE], is_bounded);
    parts[TOTAL_FRAGMENT] = take(&pixels_ms, pixels_ms - flat_ms, is_bounded);
    double setup_ms = take(&pixels_ms, ms[RUNG_FLAT] - ms[RUNG_FLAT_COARSE], is_bounded);
    parts[TOTAL_RASTER] = pixels_ms;

    parts[TOTAL_VERTEX] = setup_ms + take(&left_ms, ms[RUNG_SCISSORED] - ms[RUNG_CUT], is_bounded);
    parts[TOTAL_COMPUTE] = take(&left_ms, ms[RUNG_CUT] - ms[RUNG_NO_DISPATCHES], is_bounded);
    double blits_ms = take(&left_ms, ms[RUNG_NO_DISPATCHES] - ms[RUNG_NO_BLITS], is_bounded);
    double calls_ms = take(&left_ms, ms[RUNG_CALLS] - ms[RUNG_STATE], is_bounded);
    parts[TOTAL_TRANSFER] = blits_ms + calls_ms + ms[RUNG_READ_BACKS];
    parts[TOTAL_DRIVER] = timer == TIMER_FINISH ? left_ms : 0;
    parts[TOTAL_COMMANDS] = timer == TIMER_FINISH ? 0 : left_ms;
}

/*
 * Of one round, or for SIZE_MAX of them all. Other processes only ever add time, so the quicker
 * readings give the truer differences.
 */
static void read_rungs(const struct ladder *ladder, size_t round, double *ms) {
    for (enum rung rung = 0; rung < RUNG_COUNT; rung++) {
        const struct readings *readings = &ladder->readings[rung];
        if (readings->count == 0) {
            ms[rung] = rung < RUNG_CALLS ? ms[stand_ins[rung]] : 0;
        } else {
            ms[rung] = round == SIZE_MAX ? readings_low(*readings) : readings->ms[round];
        }
    }
}

struct totals ladder_sum_up(const struct ladder *ladder, const struct timings *timings) {
    size_t rounds = ladder->readings[RUNG_FULL].count;
    assert(rounds > 0);
    double ms[RUNG_COUNT] = {0};
    double unbounded[TOTAL_COUNT];
    struct readings whole = {0};
    struct readings by_round[TOTAL_COUNT] = {0};
    for (size_t round = 0; round < rounds; round++) {
        read_rungs(ladder, round, ms);
        divide(ms, timings->timer.kind, false, unbounded);
        readings_add(&whole, ms[RUNG_FULL] + ms[RUNG_READ_BACKS]);
        for (enum total part = 0; part < TOTAL_COUNT; part++) {
            readings_add(&by_round[part], unbounded[part]);
        }
    }
    double parts[TOTAL_COUNT];
    read_rungs(ladder, SIZE_MAX, ms);
    divide(ms, timings->timer.kind, true, parts);
    struct totals totals = {.whole = {ms[RUNG_FULL] + ms[RUNG_READ_BACKS], readings_margin(whole)}};
    for (enum total part = 0; part < TOTAL_COUNT; part++) {
        /* The margin also covers how far the figure lies from what the single rounds say. */
        double offset_ms = __builtin_fabs(parts[part] - readings_median(by_round[part]));
        totals.parts[part] =
            (struct estimate){parts[part], readings_margin(by_round[part]) + offset_ms};
    }
    totals_scale_to(&totals, readings_median(whole));
    for (size_t i = 0; i < timings->event_count; i++) {
        refused_draws_add(&totals.refused, timings->events[i].flat_refusal, 1);
    }
    return totals;
}
