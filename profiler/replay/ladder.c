#include "profiler/replay/ladder.h"

#include "base/number.h"

#include <assert.h>
#include <string.h>

enum {
    TINY = EXPERIMENT_BIT(EXPERIMENT_2X2),
    FLAT = EXPERIMENT_BIT(EXPERIMENT_FLAT_SHADER),
    SCISSORED = EXPERIMENT_BIT(EXPERIMENT_NULL_VIEWPORT),
    CUT = SCISSORED | ALTER_TO_ONE_PRIMITIVE,
};

_Static_assert(MAX_READINGS *MAX_READINGS <= MAX_TURNS, "each round has room for its sweeps");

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
           (event->setup_share > 0 ? FINE_MESHES : 0) | (event->is_one_quad ? 0 : MESHES);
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

/*
 * The noise of the rest would drown a draw that is a few percent of the frame. Timestamps can hide
 * a cheap draw's vertex work, but waits cannot, so with them it is set apart sooner.
 */
static double least_apart_ms(const struct timings *timings) {
    const double notable_share = 0.02;
    const double min_between_waits = 5; /* in multiples of the timer's overhead */
    double frame_ms = timings_weigh_all(timings);
    double floor_ms = timings->timer.floor_ms;
    double least_ms = MAX_OF(frame_ms / MAX_APART, MIN_OWN_SPAN * floor_ms);
    double notable_ms = MAX_OF(frame_ms * notable_share, min_between_waits * floor_ms);
    return timings->timer.kind == TIMER_FINISH ? MIN_OF(least_ms, notable_ms) : least_ms;
}

void ladder_set_apart(struct ladder *ladder, const struct timings *timings) {
    double least_ms = least_apart_ms(timings);
    for (size_t i = 0; i < timings->event_count && ladder->apart_count < MAX_APART; i++) {
        if (timings_weigh(timings, &timings->events[i]) > least_ms) {
            ladder->portions[++ladder->apart_count].event = i;
        }
    }
}

/* A GPU runs scissored draws beside the clear before them, and a timestamp does not stop that. */
static bool would_hide_vertices(enum rung rung, const struct timings *timings, size_t event) {
    return timings->timer.kind == TIMER_QUERY && (rungs[rung].experiments & SCISSORED) &&
           contents_of(&timings->events[event]) == BLITS;
}

/* Also finds what each portion has in it, and returns what the frame has. */
static unsigned plan_rung(const struct ladder *ladder, enum rung rung,
                          const struct timings *timings, struct timed_replay *replay,
                          unsigned *contents) {
    struct replay_plan *plan = &replay->plan;
    timed_replay_plan_whole(replay, 0);
    plan->skips_transfer_calls = rungs[rung].skips & TRANSFER_CALLS;
    plan->reads_back = rung == RUNG_READ_BACKS;
    contents[0] = (timings->has_transfer_calls ? TRANSFER_CALLS : 0) |
                  (timings->has_read_backs ? READ_BACKS : 0);
    unsigned in_frame = contents[0];
    for (size_t i = 0; i < timings->event_count; i++) {
        size_t portion = 0;
        plan->events[i] = plan_event(rung, &timings->events[i]);
        if (rung < RUNG_CALLS && plan->span_count < ladder->apart_count &&
            ladder->portions[plan->span_count + 1].event == i) {
            plan->events[i].span = plan->span_count++;
            portion = plan->span_count;
            plan->events[i].is_skipped |= would_hide_vertices(rung, timings, i);
        }
        contents[portion] |= contents_of(&timings->events[i]);
        in_frame |= contents[portion];
    }
    return in_frame;
}

static double read_portion(const struct timed_replay *replay, const struct timer_calibration *timer,
                           size_t portion, size_t event) {
    if (portion == 0) {
        /* A query in each gap costs time, but a wait for an idle GPU does not. */
        size_t spans = replay->plan.span_count;
        size_t stamps = timer->kind == TIMER_QUERY && spans > 0 ? spans + 1 : 0;
        return MAX_OF(replay->result.between_ms - timer->floor_ms * (double)stamps, 0);
    }
    bool is_scissored = replay->result.effects[event].is_scissored &&
                        (replay->plan.events[event].experiments & SCISSORED);
    double floor_ms = is_scissored ? timer->scissored_floor_ms : timer->floor_ms;
    return MAX_OF(replay->result.spans[portion - 1].ms - floor_ms, 0);
}

static bool applies(enum rung rung, unsigned contents) {
    return rung == RUNG_FULL || (contents & rungs[rung].needs);
}

/* The rest of the frame gets the mean of its fine meshes, weighted by their times. */
static void find_setup_shares(struct ladder *ladder, const struct timings *timings) {
    double setup_ms = 0;
    double meshes_ms = 0;
    size_t portion = 1;
    for (size_t i = 0; i < timings->event_count; i++) {
        const struct event_timings *event = &timings->events[i];
        if (portion <= ladder->apart_count && ladder->portions[portion].event == i) {
            ladder->portions[portion++].setup_share = event->setup_share;
        } else if (event->setup_share > 0) {
            setup_ms += event->setup_share * timings_weigh(timings, event);
            meshes_ms += timings_weigh(timings, event);
        }
    }
    ladder->portions[0].setup_share = meshes_ms > 0 ? setup_ms / meshes_ms : 0;
}

/* Returns false if the rung does not apply. */
static bool read_rung(struct ladder *ladder, enum rung rung, const struct timings *timings,
                      struct timed_replay *replay) {
    unsigned contents[1 + MAX_APART] = {0};
    if (!applies(rung, plan_rung(ladder, rung, timings, replay, contents))) {
        return false;
    }
    if (rung == RUNG_READ_BACKS) {
        timed_replay_run_at_once(replay);
        turns_add(&ladder->portions[0].turns[rung], replay->result.read_backs_ms);
        return true;
    }
    timed_replay_run(replay, &ladder->history[rung]);
    for (size_t i = 0; i <= ladder->apart_count; i++) {
        struct portion *portion = &ladder->portions[i];
        if (applies(rung, contents[i])) {
            turns_add(&portion->turns[rung],
                      read_portion(replay, &timings->timer, i, portion->event));
        }
    }
    return true;
}

/* The median, since the quickest of a few replays is as much a matter of luck as the slowest. */
static void end_round(struct ladder *ladder, enum rung rung, size_t sweeps) {
    for (size_t i = 0; i <= ladder->apart_count; i++) {
        struct portion *portion = &ladder->portions[i];
        const struct turns *turns = &portion->turns[rung];
        if (turns->count >= sweeps) {
            struct readings in_round = {.count = sweeps};
            memcpy(in_round.ms, &turns->ms[turns->count - sweeps], sweeps * sizeof *turns->ms);
            readings_add(&portion->readings[rung], readings_median(in_round));
        }
    }
}

/*
 * One late wake-up can double a short frame that is timed by waits. With timestamps, a microsecond
 * of jitter is much of a very short one's units. The count is odd.
 */
static size_t count_sweeps(const struct timings *timings) {
    const size_t few = 3;
    const double short_by_stamps_ms = 0.5;
    const size_t quick_to_issue = 300; /* events */
    const double short_by_waits_ms = 12;
    const double wanted_ms = 18;
    double frame_ms = timings_weigh_all(timings);
    if (timings->timer.kind != TIMER_FINISH) {
        return frame_ms < short_by_stamps_ms && timings->event_count <= quick_to_issue ? few : 1;
    }
    size_t sweeps = ((size_t)CLAMP(wanted_ms / frame_ms, few, MAX_READINGS) - 1) | 1;
    return frame_ms < short_by_waits_ms ? sweeps : 1;
}

/* The rungs take turns, since a machine's speed changes within the time of a few short replays. */
static void sweep(struct ladder *ladder, size_t sweeps, const struct timings *timings,
                  struct timed_replay *replay) {
    for (size_t step = 0; step < sweeps * RUNG_COUNT; step++) {
        read_rung(ladder, step % RUNG_COUNT, timings, replay);
    }
    for (enum rung rung = 0; rung < RUNG_COUNT; rung++) {
        end_round(ladder, rung, sweeps);
    }
}

bool ladder_time(struct ladder *ladder, enum rung rung, const struct timings *timings,
                 struct timed_replay *replay) {
    size_t sweeps = count_sweeps(timings);
    if (rung == RUNG_FULL) {
        find_setup_shares(ladder, timings);
    }
    if (sweeps == 1) {
        bool has_run = read_rung(ladder, rung, timings, replay);
        end_round(ladder, rung, 1);
        return has_run;
    }
    if (rung == RUNG_FULL) {
        sweep(ladder, sweeps, timings, replay);
    }
    return rung == RUNG_FULL;
}

static double median_or_zero(struct readings readings) {
    return readings.count ? readings_median(readings) : 0;
}

double ladder_read_backs_ms(const struct ladder *ladder) {
    return median_or_zero(ladder->portions[0].readings[RUNG_READ_BACKS]);
}

double ladder_calls_ms(const struct ladder *ladder) {
    return median_or_zero(ladder->portions[0].readings[RUNG_CALLS]);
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

/*
 * Swapping each draw's textures takes time, or ends a wait for the pass that renders them. Either
 * way, as much of the pixels' work can then hide. But no shader is cheaper than the flat one.
 */
static double allow_for_swapping(const double *ms, double tiny_ms, double flat_ms) {
    double swapping_ms = __builtin_fabs(ms[RUNG_TINY_SCISSORED] - ms[RUNG_SCISSORED]);
    return CLAMP(flat_ms, tiny_ms, tiny_ms + swapping_ms);
}

/* With `is_bounded` a negative saving is paid for by its neighbours. */
static void divide(const double *ms, bool is_bounded, double *parts) {
    double left_ms = ms[RUNG_FULL];
    double pixels_ms = take(&left_ms, left_ms - ms[RUNG_SCISSORED], is_bounded);
    double tiny_ms = ms[RUNG_TINY] - ms[RUNG_TINY_SCISSORED];
    double flat_ms = ms[RUNG_FLAT] - ms[RUNG_FLAT_SCISSORED];
    tiny_ms = is_bounded ? allow_for_swapping(ms, tiny_ms, flat_ms) : tiny_ms;
    parts[TOTAL_TEXTURE] = take(&pixels_ms, pixels_ms - tiny_ms, is_bounded);
    parts[TOTAL_UNATTRIBUTED] =
        take(&pixels_ms, ms[RUNG_TINY] - ms[RUNG_TINY_ATTRIBUTABLE], is_bounded);
    parts[TOTAL_FRAGMENT] = take(&pixels_ms, pixels_ms - flat_ms, is_bounded);
    double setup_ms = take(&pixels_ms, ms[RUNG_FLAT] - ms[RUNG_FLAT_COARSE], is_bounded);
    parts[TOTAL_RASTER] = pixels_ms;

    parts[TOTAL_VERTEX] = setup_ms + take(&left_ms, ms[RUNG_SCISSORED] - ms[RUNG_CUT], is_bounded);
    parts[TOTAL_COMPUTE] = take(&left_ms, ms[RUNG_CUT] - ms[RUNG_NO_DISPATCHES], is_bounded);
    parts[TOTAL_TRANSFER] = take(&left_ms, ms[RUNG_NO_DISPATCHES] - ms[RUNG_NO_BLITS], is_bounded);
    parts[TOTAL_DRIVER] = 0;
    parts[TOTAL_COMMANDS] = left_ms;
}

/* Of one round, or for SIZE_MAX of them all. */
static void read_rungs(const struct portion *portion, size_t round, double *ms) {
    for (enum rung rung = 0; rung < RUNG_COUNT; rung++) {
        const struct readings *readings = &portion->readings[rung];
        if (readings->count == 0) {
            ms[rung] = rung < RUNG_CALLS ? ms[stand_ins[rung]] : 0;
        } else {
            ms[rung] = round == SIZE_MAX ? turns_typical_ms(portion->turns, RUNG_COUNT, rung)
                                         : readings->ms[round];
        }
    }
    ms[RUNG_FLAT_COARSE] += (1 - portion->setup_share) * (ms[RUNG_FLAT] - ms[RUNG_FLAT_COARSE]);
}

double ladder_divide(const struct ladder *ladder, size_t portion, double *parts) {
    double ms[RUNG_COUNT] = {0};
    read_rungs(&ladder->portions[portion], SIZE_MAX, ms);
    divide(ms, true, parts);
    return ms[RUNG_FULL];
}

/* Returns the whole. */
static double divide_frame(const struct ladder *ladder, enum timer_kind timer, size_t round,
                           bool is_bounded, double *parts) {
    double ms[RUNG_COUNT] = {0};
    double whole_ms = 0;
    memset(parts, 0, TOTAL_COUNT * sizeof *parts);
    for (size_t i = 0; i <= ladder->apart_count; i++) {
        double own[TOTAL_COUNT];
        read_rungs(&ladder->portions[i], round, ms);
        divide(ms, is_bounded, own);
        whole_ms += ms[RUNG_FULL];
        for (enum total part = 0; part < TOTAL_COUNT; part++) {
            parts[part] += own[part];
        }
    }
    /* A driver may put an upload off until a draw, so any portion may hold its time. */
    read_rungs(&ladder->portions[0], round, ms);
    double calls_ms = take(&parts[TOTAL_COMMANDS], ms[RUNG_CALLS] - ms[RUNG_STATE], is_bounded);
    parts[TOTAL_TRANSFER] += calls_ms + ms[RUNG_READ_BACKS];
    if (timer == TIMER_FINISH) {
        parts[TOTAL_DRIVER] = parts[TOTAL_COMMANDS];
        parts[TOTAL_COMMANDS] = 0;
    }
    return whole_ms + ms[RUNG_READ_BACKS];
}

/* A GPU shades cheap draws while it changes their programs, and that raster work seems gone. */
static void doubt_flat_shader(const struct portion *rest, struct totals *totals) {
    double ms[RUNG_COUNT] = {0};
    double parts[TOTAL_COUNT];
    read_rungs(rest, SIZE_MAX, ms);
    divide(ms, true, parts);
    double hidden_ms =
        CLAMP(ms[RUNG_FLAT_SCISSORED] - ms[RUNG_SCISSORED], 0, parts[TOTAL_FRAGMENT]);
    totals->parts[TOTAL_FRAGMENT].margin_ms += hidden_ms;
    totals->parts[TOTAL_RASTER].margin_ms += hidden_ms;
}

struct totals ladder_sum_up(const struct ladder *ladder, const struct timings *timings) {
    size_t rounds = ladder->portions[0].readings[RUNG_FULL].count;
    assert(rounds > 0);
    double parts[TOTAL_COUNT];
    struct readings whole = {0};
    struct readings bounded[TOTAL_COUNT] = {0};
    struct readings unbounded[TOTAL_COUNT] = {0}; /* bounds would hide the noise */
    enum timer_kind timer = timings->timer.kind;
    for (size_t round = 0; round < rounds; round++) {
        double raw[TOTAL_COUNT];
        divide_frame(ladder, timer, round, false, raw);
        readings_add(&whole, divide_frame(ladder, timer, round, true, parts));
        for (enum total part = 0; part < TOTAL_COUNT; part++) {
            readings_add(&bounded[part], parts[part]);
            readings_add(&unbounded[part], raw[part]);
        }
    }
    double whole_ms = divide_frame(ladder, timer, SIZE_MAX, true, parts);
    struct totals totals = {.whole = {whole_ms, readings_margin(whole)}};
    for (enum total part = 0; part < TOTAL_COUNT; part++) {
        /* The margin also covers how far the figure lies from what the single rounds say. */
        double offset_ms = __builtin_fabs(parts[part] - readings_median(bounded[part]));
        totals.parts[part] =
            (struct estimate){parts[part], readings_margin(unbounded[part]) + offset_ms};
    }
    if (timer == TIMER_QUERY) {
        doubt_flat_shader(&ladder->portions[0], &totals);
    }
    totals_scale_to(&totals, readings_median(whole));
    for (size_t i = 0; i < timings->event_count; i++) {
        refused_draws_add(&totals.refused, timings->events[i].flat_refusal, 1);
    }
    return totals;
}
