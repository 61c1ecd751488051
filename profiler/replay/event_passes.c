#include "profiler/replay/event_passes.h"

#include "base/number.h"

enum {
    MAX_UNPOOLED_FRAME = 600, /* events */
    SURVEY_OVERHEAD_MS = 40,
    POOLS = 64,
    MIN_SINGLE = 2, /* in multiples of what the timer adds to a span */
};

static bool continues_pool(const struct timings *timings, size_t i) {
    const struct event_timings *event = &timings->events[i];
    return i > 0 && event->is_pooled && event[-1].is_pooled && event->kind == event[-1].kind &&
           !timings_has_gap(timings, event);
}

/* With `pool_size` 0, pooled events get no span and only what spares time of the experiments. */
static void plan_spans(struct event_passes *passes, unsigned experiment_mask, size_t pool_size) {
    const unsigned tiny = EXPERIMENT_BIT(EXPERIMENT_2X2);
    const unsigned scissored = EXPERIMENT_BIT(EXPERIMENT_NULL_VIEWPORT);
    const struct timings *timings = passes->timings;
    struct replay_plan *plan = &passes->replay->plan;
    timed_replay_plan_whole(passes->replay,
                            experiment_mask & scissored ? EXPERIMENT_BIT(EXPERIMENT_NO_DRAWS) : 0);
    size_t length = 0;
    for (size_t i = 0; i < timings->event_count; i++) {
        const struct event_timings *event = &timings->events[i];
        if (event->is_pooled && pool_size == 0) {
            continue;
        }
        if (!continues_pool(timings, i) || length == pool_size) {
            plan->span_count++;
            length = 0;
        }
        length++;
        plan->events[i] = (struct planned_event){
            event->has_textures ? experiment_mask : experiment_mask & ~tiny, plan->span_count - 1};
    }
}

/* Each event of a span gets the reading that it would have had alone. */
static void read_spans(struct event_passes *passes, enum ablation ablation) {
    struct timings *timings = passes->timings;
    const struct planned_event *planned = passes->replay->plan.events;
    double floor_ms = ablation_has(ablation, EXPERIMENT_NULL_VIEWPORT)
                          ? timings->timer.scissored_floor_ms
                          : timings->timer.floor_ms;
    for (size_t first = 0, end = 0; first < timings->event_count; first = end) {
        double weight = 0;
        for (; end < timings->event_count && planned[end].span == planned[first].span; end++) {
            weight += timings->events[end].surveyed_ms;
        }
        if (planned[first].span == REPLAY_NO_SPAN) {
            continue;
        }
        struct timed_span span = passes->replay->result.spans[planned[first].span];
        for (size_t i = first; i < end; i++) {
            struct event_timings *event = &timings->events[i];
            double share = weight > 0 ? event->surveyed_ms / weight : 1 / (double)(end - first);
            readings_add(&event->alone[ablation], floor_ms + (span.ms - floor_ms) * share);
        }
        if (ablation == ABLATION_FULL) {
            readings_add(&timings->events[first].gap, span.gap_ms);
        }
    }
}

static double time_whole_frame(struct event_passes *passes) {
    timed_replay_plan_whole(passes->replay, 0);
    timed_replay_run(passes->replay, &passes->whole);
    return passes->replay->result.between_ms;
}

/*
 * What the timer has added to each span of the last replay, which can be more than it adds to a
 * test draw. It is no more than a typical span took, whatever has disturbed the replay.
 */
static double measure_overhead(const struct event_passes *passes, double whole_ms) {
    const struct timed_replay *replay = passes->replay;
    size_t count = replay->plan.span_count;
    double sum_ms = 0;
    for (size_t span = 0; span < count; span++) {
        sum_ms += replay->result.spans[span].ms;
    }
    struct readings spread = {0};
    for (size_t i = 0; i < MAX_READINGS; i++) {
        readings_add(&spread, replay->result.spans[i * count / MAX_READINGS].ms);
    }
    double overhead_ms = MIN_OF((sum_ms - whole_ms) / (double)count, readings_median(spread));
    return MAX_OF(overhead_ms, passes->timings->timer.floor_ms);
}

/* Pools each event whose span of the last replay cost little, and returns how many are left. */
static size_t pool_cheap_spans(struct event_passes *passes, double overhead_ms) {
    const double min_ms = 1e-6;
    struct timings *timings = passes->timings;
    const struct timed_replay *replay = passes->replay;
    size_t singles = 0;
    for (size_t i = 0; i < timings->event_count; i++) {
        struct event_timings *event = &timings->events[i];
        size_t span = replay->plan.events[i].span;
        if (span != REPLAY_NO_SPAN) {
            double ms = readings_median(event->alone[ABLATION_FULL]) - timings->timer.floor_ms;
            event->surveyed_ms = MAX_OF(ms, MAX_OF(overhead_ms / 10, min_ms));
            event->is_pooled = replay->result.spans[span].ms < (1 + MIN_SINGLE) * overhead_ms;
            event->alone[ABLATION_FULL].count = 0;
            singles += !event->is_pooled;
        }
    }
    return singles;
}

static void time_spans(struct event_passes *passes, enum ablation ablation) {
    timed_replay_run(passes->replay, &passes->alone[ablation]);
    read_spans(passes, ablation);
}

static void survey(struct event_passes *passes) {
    struct timings *timings = passes->timings;
    passes->has_pools = true;
    for (size_t i = 0; i < timings->event_count; i++) {
        timings->events[i].is_pooled = true;
    }
    size_t group_size =
        1 + (size_t)((double)timings->event_count * timings->timer.floor_ms / SURVEY_OVERHEAD_MS);
    double whole_ms = time_whole_frame(passes);
    plan_spans(passes, 0, group_size);
    /* So many queries can fill a driver's queue, and then no head start is long enough. */
    timed_replay_run_once(passes->replay);
    read_spans(passes, ABLATION_FULL);
    double overhead_ms = measure_overhead(passes, whole_ms);
    size_t singles = pool_cheap_spans(passes, overhead_ms);
    /* This splits the costly groups, and drops the events that something merely held up. */
    if (singles > 0) {
        plan_spans(passes, 0, 0);
        time_spans(passes, ABLATION_FULL);
        pool_cheap_spans(passes, overhead_ms);
    }
}

/* Whether a reading would tell anything new. Pools need only one, since they get no bound. */
static bool wants_reading(const struct event_timings *event, enum ablation ablation) {
    bool applies = ablation == ABLATION_FULL ||
                   (ablation == ABLATION_TINY_TEXTURES ? event->has_textures
                                                       : event->kind == FRAME_EVENT_DRAW);
    return applies && (event->alone[ablation].count == 0 ||
                       (!event->is_pooled && event->kind == FRAME_EVENT_DRAW));
}

bool event_passes_time_alone(struct event_passes *passes, enum ablation ablation) {
    const struct timings *timings = passes->timings;
    if (timings->event_count > MAX_UNPOOLED_FRAME && !passes->has_pools) {
        survey(passes);
    }
    bool is_wanted = false;
    bool times_pools = ablation == ABLATION_FULL;
    for (size_t i = 0; i < timings->event_count; i++) {
        const struct event_timings *event = &timings->events[i];
        is_wanted |= wants_reading(event, ablation);
        times_pools |= event->is_pooled && wants_reading(event, ablation);
    }
    if (is_wanted) {
        plan_spans(passes, ablation_experiments[ablation],
                   times_pools ? 1 + timings->event_count / POOLS : 0);
        time_spans(passes, ablation);
    }
    return is_wanted;
}

void event_passes_find_costly(struct event_passes *passes, double least_share) {
    const double groups_in_share = 3; /* so that a group of typical events stays well below it */
    struct timings *timings = passes->timings;
    const struct timed_replay *replay = passes->replay;
    for (size_t i = 0; i < timings->event_count; i++) {
        timings->events[i].is_pooled = true;
    }
    size_t group_size = 1 + (size_t)((double)timings->event_count * least_share / groups_in_share);
    plan_spans(passes, 0, group_size);
    time_spans(passes, ABLATION_FULL);
    double least_ms = least_share * timings_weigh_all(timings) + timings->timer.floor_ms;
    bool has_split = false;
    for (size_t i = 0; group_size > 1 && i < timings->event_count; i++) {
        if (replay->result.spans[replay->plan.events[i].span].ms > least_ms) {
            timings->events[i].is_pooled = false;
            timings->events[i].alone[ABLATION_FULL].count = 0;
            has_split = true;
        }
    }
    if (has_split) {
        plan_spans(passes, 0, 0);
        time_spans(passes, ABLATION_FULL);
    }
}

static void time_hidden(struct event_passes *passes, bool is_cut) {
    const unsigned cut = EXPERIMENT_BIT(EXPERIMENT_NULL_VIEWPORT) | ALTER_TO_ONE_PRIMITIVE;
    struct timings *timings = passes->timings;
    struct timed_replay *replay = passes->replay;
    timed_replay_plan_whole(replay, is_cut ? cut : 0);
    replay->plan.drains = true;
    for (size_t i = 0, draws = 0; i < timings->event_count; i++) {
        draws += timings->events[i].kind == FRAME_EVENT_DRAW;
        if (timings->events[i].may_be_hidden) {
            replay->plan.events[i].span = replay->plan.span_count++;
            replay->plan.last_draw = draws;
        }
    }
    timed_replay_run_at_once(replay);
    for (size_t i = 0; i < timings->event_count; i++) {
        struct event_timings *event = &timings->events[i];
        if (event->may_be_hidden) {
            readings_add(is_cut ? &event->isolated_cut : &event->isolated,
                         replay->result.spans[replay->plan.events[i].span].ms);
        }
    }
}

bool event_passes_time_isolated(struct event_passes *passes) {
    /* The other timer drains the GPU before every span. */
    if (!passes->has_found_hidden && passes->timings->timer.kind == TIMER_QUERY) {
        passes->hidden_count = timings_find_hidden(passes->timings);
    }
    passes->has_found_hidden = true;
    if (passes->hidden_count > 0) {
        time_hidden(passes, false);
        time_hidden(passes, true);
    }
    return passes->hidden_count > 0;
}

void event_passes_time_runs(struct event_passes *passes) {
    struct timings *timings = passes->timings;
    struct timed_replay *replay = passes->replay;
    size_t run_count = timings_plan_runs(timings);
    timed_replay_plan_whole(replay, 0);
    for (size_t i = 0; i < timings->event_count; i++) {
        replay->plan.events[i].span = timings->events[i].run;
    }
    replay->plan.span_count = run_count;
    timed_replay_run(replay, &passes->runs);
    timings_add_runs(timings, replay->result.spans);
    /* Each gap holds one timestamp. A query costs time, but a wait for an idle GPU does not. */
    double overhead_ms =
        timings->timer.kind == TIMER_QUERY ? timings->timer.floor_ms * (double)(run_count + 1) : 0;
    readings_add(&timings->between, MAX_OF(replay->result.between_ms - overhead_ms, 0));
    readings_add(&timings->whole_frame, time_whole_frame(passes));
}
