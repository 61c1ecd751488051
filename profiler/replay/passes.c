#include "profiler/replay/passes.h"

#include "base/log.h"
#include "base/number.h"
#include "base/real_time.h"
#include "profiler/replay/apportion.h"
#include "profiler/replay/event_passes.h"
#include "profiler/replay/ladder.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
    PLANNING_ROUNDS = 2,
    MIN_UNSTEADY_ROUNDS = 3,
    MAX_ROUNDS = MAX_READINGS,
    /* The rounds may take as long as so many replays, within these bounds. */
    TIMEOUT_REPLAYS = 60,
    MIN_QUERY_TIMEOUT_MS = 400,
    MIN_FINISH_TIMEOUT_MS = 1500,
    MAX_TIMEOUT_MS = 3000,
    MAX_SPEED_CHANGES = 4,
    MAX_COUNTING_PASS_MS = 400, /* the window is not served during a pass */
};

struct passes {
    const struct replay_ops *ops;
    const struct captured_frame *frame;
    struct profile *profile;
    enum timer_kind setting;
    enum profile_depth depth;
    struct timed_replay replay;
    struct timings timings;
    struct ladder ladder;
    size_t done;
    size_t rounds;
    bool has_summed_up;
    int speed_changes;
    int64_t began_ns;
    int64_t first_round_ended_ns;
    struct text pass_times; /* of this round, for the debug log */
    struct pixel_request counting;
    struct event_passes event_passes;
};

/* Starts from no readings, with the profile's timer and a replay that was made for it. */
static void begin(struct passes *passes, struct timed_replay replay) {
    const struct frame_summary *summary = &passes->frame->summary;
    struct timings *timings = &passes->timings;
    timed_replay_finish(&passes->replay);
    passes->replay = replay;
    *timings = (struct timings){passes->profile->timer, timings->events, summary->events.count};
    for (size_t i = 0; i < timings->event_count; i++) {
        const struct frame_event *event = &summary->events.items[i];
        timings->events[i] = (struct event_timings){
            event->kind, .is_one_quad = event->triangles == 1 || event->triangles == 2};
    }
    passes->event_passes = (struct event_passes){timings, &passes->replay};
    memset(&passes->ladder, 0, sizeof passes->ladder); /* too large for an app's stack */
    passes->done = 0;
    passes->rounds = PLANNING_ROUNDS;
    passes->has_summed_up = false;
    passes->began_ns = real_time_ns();
    passes->profile->rounds = 0;
    passes->profile->totals = totals_unknown();
}

/* False without memory, and nothing has changed. */
static bool begin_with(struct passes *passes, const struct timer_calibration *timer) {
    struct timed_replay replay;
    if (!timed_replay_init(&replay, passes->ops, passes->frame, timer,
                           passes->frame->summary.events.count)) {
        timed_replay_finish(&replay);
        return false;
    }
    passes->profile->timer = *timer;
    begin(passes, replay);
    return true;
}

struct passes *passes_create(const struct replay_ops *ops, const struct captured_frame *frame,
                             struct profile *profile, enum timer_kind setting,
                             enum profile_depth depth, struct error *error) {
    const struct frame_summary *summary = &frame->summary;
    assert(profile->draw_count == summary->draws.count && profile->labels.count == 0);
    if (!ops->prepare(frame, profile, setting, error)) {
        return NULL;
    }
    profile->api = summary->api;
    struct passes *passes =
        profile_label_functions(profile, summary) ? calloc(1, sizeof *passes) : NULL;
    if (!passes) {
        goto out_of_memory;
    }
    *passes = (struct passes){
        ops,
        frame,
        profile,
        setting,
        depth,
        .timings.events = calloc(summary->events.count + 1, sizeof(struct event_timings)),
        .counting.draws = calloc(profile->draw_count + 1, sizeof(struct pixel_count)),
        .counting.timeout_ms = MAX_COUNTING_PASS_MS,
    };
    if (passes->timings.events && passes->counting.draws && begin_with(passes, &profile->timer)) {
        return passes;
    }
    passes_destroy(passes);
out_of_memory:
    error_format(error, "out of memory");
    return NULL;
}

void passes_destroy(struct passes *passes) {
    timed_replay_finish(&passes->replay);
    free(passes->timings.events);
    free(passes->counting.draws);
    free(passes->pass_times.data);
    free(passes);
}

/*
 * Finds which draws an ablation applies to. A driver compiles each variant of a draw at its first
 * use, even one that reaches no pixel, so this is also the warm-up.
 */
static bool try_ablation(struct passes *passes, int ablation) {
    struct timed_replay *replay = &passes->replay;
    struct timings *timings = &passes->timings;
    bool is_new = ablation_has(ablation, EXPERIMENT_FLAT_SHADER);
    for (size_t i = 0; i < replay->event_count; i++) {
        is_new |= timings->events[i].has_textures;
    }
    if (passes->profile->rounds > 0 || !is_new) {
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

static bool find_fine_meshes(struct passes *passes, int unused) {
    (void)unused;
    const struct frame_summary *summary = &passes->frame->summary;
    struct pixel_request request = passes->counting;
    if (passes->profile->rounds > 0) {
        return false;
    }
    for (size_t i = 0; i < summary->draws.count; i++) {
        bool is_mesh = frame_summary_draw(summary, i + 1)->triangles >= MIN_MESH_TRIANGLES;
        request.draws[i] =
            (struct pixel_count){is_mesh, passes->profile->draws[i].may_discard, UNKNOWN};
    }
    request.ignores_tests = true;
    passes->ops->count_pixels(passes->frame, &request);
    for (size_t i = 0; i < summary->draws.count; i++) {
        double triangles = (double)frame_summary_draw(summary, i + 1)->triangles;
        passes->timings.events[summary->draws.items[i]].setup_share =
            units_setup_share(triangles, request.draws[i].pixels);
    }
    return true;
}

/* The ladder needs the costly events, so even the totals alone begin with this. */
static bool time_unaltered(struct passes *passes, int unused) {
    (void)unused;
    bool is_first = passes->profile->rounds == 0;
    bool has_run = is_first;
    if (passes->depth > PROFILE_TOTALS) {
        has_run = event_passes_time_alone(&passes->event_passes, ABLATION_FULL);
    } else if (is_first) {
        event_passes_find_costly(&passes->event_passes, 1.0 / MAX_APART);
    }
    if (is_first) {
        ladder_set_apart(&passes->ladder, &passes->timings);
    }
    return has_run;
}

static bool time_alone(struct passes *passes, int ablation) {
    return event_passes_time_alone(&passes->event_passes, ablation);
}

/* These matter most, so after the first round each gets two readings, unless the frame is large. */
static bool time_runs(struct passes *passes, int unused) {
    (void)unused;
    size_t per_round = passes->event_passes.has_pools ? 1 : 2;
    size_t due = MIN_OF(1 + per_round * passes->profile->rounds, MAX_READINGS);
    bool is_due = passes->timings.whole_frame.count < due;
    while (passes->timings.whole_frame.count < due) {
        event_passes_time_runs(&passes->event_passes);
    }
    return is_due;
}

static bool time_isolated(struct passes *passes, int unused) {
    (void)unused;
    return event_passes_time_isolated(&passes->event_passes);
}

static bool time_rung(struct passes *passes, int rung) {
    return ladder_time(&passes->ladder, rung, &passes->timings, &passes->replay);
}

/* A round runs each pass once, so that a drift in speed affects them all alike. */
static const struct pass {
    const char *name;
    bool (*run)(struct passes *passes, int which); /* false if it had nothing to do */
    int which;
    enum profile_depth depth;
} round_passes[] = {
    {"unaltered", time_unaltered},
    {"trying flat", try_ablation, ABLATION_FLAT_SCISSORED},
    {"trying 2x2", try_ablation, ABLATION_SCISSORED},
    {"fine meshes", find_fine_meshes},
    {"2x2", time_alone, ABLATION_TINY_TEXTURES, PROFILE_TIMES},
    {"scissored", time_alone, ABLATION_SCISSORED, PROFILE_TIMES},
    {"flat", time_alone, ABLATION_FLAT, PROFILE_TIMES},
    {"flat scissored", time_alone, ABLATION_FLAT_SCISSORED, PROFILE_TIMES},
    {"runs", time_runs, 0, PROFILE_TIMES},
    {"isolated", time_isolated, 0, PROFILE_TIMES},
};

enum {
    PASSES_IN_ROUND = COUNT_OF(round_passes) + RUNG_COUNT
};

/* The ladder's rungs follow the table. */
static struct pass pass_at(size_t index) {
    return index < COUNT_OF(round_passes)
               ? round_passes[index]
               : (struct pass){"totals", time_rung, (int)(index - COUNT_OF(round_passes))};
}

static size_t timed_pass_count(const struct passes *passes) {
    return passes->rounds * PASSES_IN_ROUND;
}

static bool is_steady(const struct totals *totals) {
    const double max_margin = 0.05; /* of the frame */
    double parts_ms = totals_widest_margin_ms(totals);
    return MAX_OF(totals->whole.margin_ms, parts_ms) <= max_margin * totals->whole.ms;
}

/*
 * The second round shows how many fit into the timeout, since the first also compiles shaders. A
 * median of readings that differ needs an odd number.
 */
static void plan_rounds(struct passes *passes) {
    bool has_queries = passes->timings.timer.kind == TIMER_QUERY;
    double least_ms = has_queries ? MIN_QUERY_TIMEOUT_MS : MIN_FINISH_TIMEOUT_MS;
    struct totals totals = ladder_sum_up(&passes->ladder, &passes->timings);
    double timeout_ms = CLAMP(TIMEOUT_REPLAYS * totals.whole.ms, least_ms, MAX_TIMEOUT_MS);
    int64_t now_ns = real_time_ns();
    double left_ms = timeout_ms - ns_to_ms(now_ns - passes->began_ns);
    double affordable =
        PLANNING_ROUNDS + MAX_OF(left_ms, 0) / ns_to_ms(now_ns - passes->first_round_ended_ns + 1);
    if (affordable >= MIN_UNSTEADY_ROUNDS || !has_queries || !is_steady(&totals)) {
        passes->rounds = ((size_t)CLAMP(affordable, MIN_UNSTEADY_ROUNDS, MAX_ROUNDS) - 1) | 1;
    }
    log_debug(LOG_VHUD, "the profile takes %zu rounds, and %.1f fit into its timeout",
              passes->rounds, affordable);
}

static void sum_up(struct passes *passes) {
    struct profile *profile = passes->profile;
    passes->has_summed_up = true;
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
    profile->timed_apart_ms += ladder_read_backs_ms(&passes->ladder);
    totals_scale_to(&profile->totals, profile->frame_ms);
    if (profile->rounds > 0) {
        apportion_units(&passes->ladder, &passes->timings, profile);
    }
}

/* One round may have been disturbed, so it takes two to convict the timer. */
static void check_timer(struct passes *passes) {
    struct profile *profile = passes->profile;
    struct timer_calibration timer = profile->timer;
    if (timer.kind != TIMER_QUERY || passes->depth == PROFILE_TOTALS || profile->rounds < 2 ||
        !timings_miss_the_frame(&passes->timings, ladder_calls_ms(&passes->ladder))) {
        return;
    }
    if (passes->ops->change_timer(passes->frame, &timer, passes->setting) &&
        begin_with(passes, &timer)) {
        profile->has_changed_timer = true;
        log_message(
            "timer queries missed much of the frame's %.1f ms, so the profile starts again "
            "with the timer 'finish'",
            profile->frame_ms);
    }
}

/* Units are differences between replays, which mean nothing across two speeds. */
static void check_speed(struct passes *passes) {
    struct timer_calibration timer = passes->profile->timer;
    if (passes->speed_changes < MAX_SPEED_CHANGES &&
        timed_replay_has_changed_speed(&passes->replay)) {
        passes->speed_changes++;
        if (passes->ops->recalibrate(passes->frame, &timer, passes->setting) &&
            begin_with(passes, &timer)) {
            log_debug(LOG_DRIVER, "the GPU has changed its speed, so the profile starts again");
        }
    }
}

static bool run_and_note(struct passes *passes, struct pass pass) {
    int64_t began_ns = real_time_ns();
    bool has_run = pass.depth <= passes->depth && pass.run(passes, pass.which);
    if (has_run) {
        text_append(&passes->pass_times, "%s%s %.1f", passes->pass_times.data ? ", " : "",
                    pass.name, ns_to_ms(real_time_ns() - began_ns));
    }
    return has_run;
}

static void log_round(struct passes *passes) {
    log_debug(LOG_VHUD, "the passes of the profile's round %zu took, in ms: %s",
              passes->profile->rounds, passes->pass_times.data ? passes->pass_times.data : "n/a");
    free(passes->pass_times.data);
    passes->pass_times = (struct text){0};
}

/* Runs up to the next pass that has something to do, or to the end of the round. */
static bool run_timed_pass(struct passes *passes) {
    bool is_first = !passes->has_summed_up;
    bool has_run = false;
    bool has_ended_round = false;
    while (!has_run && !has_ended_round) {
        has_run = run_and_note(passes, pass_at(passes->done++ % PASSES_IN_ROUND));
        has_ended_round = passes->done % PASSES_IN_ROUND == 0;
    }
    passes->profile->rounds = passes->done / PASSES_IN_ROUND;
    if (passes->done == PASSES_IN_ROUND) {
        passes->first_round_ended_ns = real_time_ns();
    } else if (passes->done == (size_t)PLANNING_ROUNDS * PASSES_IN_ROUND) {
        plan_rounds(passes);
    }
    if (is_first || has_ended_round) {
        sum_up(passes);
    }
    if (has_ended_round) {
        log_round(passes);
        check_timer(passes);
    }
    check_speed(passes);
    return is_first || has_ended_round;
}

static void count_pixels(struct passes *passes) {
    struct profile *profile = passes->profile;
    struct pixel_request *request = &passes->counting;
    for (size_t i = 0; request->counted == 0 && i < profile->draw_count; i++) {
        request->draws[i] = (struct pixel_count){true, profile->draws[i].may_discard, UNKNOWN};
    }
    int64_t began_ns = real_time_ns();
    request->counted = passes->ops->count_pixels(passes->frame, request);
    log_debug(LOG_VHUD, "counting pixels up to draw %zu took %.1f ms", request->counted,
              ns_to_ms(real_time_ns() - began_ns));
    for (size_t i = 0; i < profile->draw_count; i++) {
        profile->draws[i].cost.pixels = request->draws[i].pixels;
    }
    profile->is_complete = request->counted == profile->draw_count;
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
    count_pixels(passes);
    return true;
}

double passes_progress(const struct passes *passes) {
    double timed_share = passes->depth == PROFILE_PIXELS ? 0.9 : 1;
    double counted =
        (double)passes->counting.counted / (double)MAX_OF(passes->profile->draw_count, 1U);
    /* Until the rounds are planned it assumes the most, so that the progress never falls. */
    size_t planned = passes->profile->rounds >= PLANNING_ROUNDS
                         ? timed_pass_count(passes)
                         : (size_t)MAX_ROUNDS * PASSES_IN_ROUND;
    return timed_share * (double)passes->done / (double)planned + (1 - timed_share) * counted;
}
