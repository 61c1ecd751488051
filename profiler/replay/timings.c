#include "profiler/replay/timings.h"

#include "base/number.h"

#include <math.h>

/* In multiples of the timer's overhead, `floor_ms`. */
enum {
    MAX_RUN = 320,
    MAX_GAP_IN_RUN = 4,
    MIN_BOUND = 3,
};

enum {
    MAX_ISOLATED = 128
};

static double net_ms(const struct timings *timings, const struct event_timings *event,
                     enum ablation ablation) {
    bool is_scissored = ablation_has(ablation, EXPERIMENT_NULL_VIEWPORT);
    double floor_ms = is_scissored ? timings->timer.scissored_floor_ms : timings->timer.floor_ms;
    return readings_median(event->alone[ablation]) - floor_ms;
}

/* No draw is free, though it may measure less than the timer's overhead. */
double timings_weigh(const struct timings *timings, const struct event_timings *event) {
    const double min_ms = 1e-6;
    double alone_ms = readings_median(event->alone[ABLATION_FULL]);
    double least_ms = event->is_pooled ? min_ms : MAX_OF(alone_ms / 10, min_ms);
    return MAX_OF(alone_ms - timings->timer.floor_ms, least_ms);
}

double timings_weigh_all(const struct timings *timings) {
    double sum_ms = 0;
    for (size_t i = 0; i < timings->event_count; i++) {
        sum_ms += timings_weigh(timings, &timings->events[i]);
    }
    return sum_ms;
}

bool timings_has_gap(const struct timings *timings, const struct event_timings *event) {
    return readings_median(event->gap) > MAX_GAP_IN_RUN * timings->timer.floor_ms;
}

size_t timings_plan_runs(struct timings *timings) {
    double floor_ms = timings->timer.floor_ms;
    size_t runs = 0;
    double run_ms = 0;
    bool is_open = false;
    for (size_t i = 0; i < timings->event_count; i++) {
        struct event_timings *event = &timings->events[i];
        event->weight = timings_weigh(timings, event);
        bool can_share = event->kind == FRAME_EVENT_DRAW && event->weight < MIN_OWN_SPAN * floor_ms;
        if (!is_open || !can_share || timings_has_gap(timings, event) ||
            event->is_pooled != event[-1].is_pooled) {
            runs++;
            run_ms = 0;
        }
        event->run = runs - 1;
        run_ms += event->weight;
        is_open = can_share && run_ms < MAX_RUN * floor_ms;
    }
    return runs;
}

void timings_add_runs(struct timings *timings, const struct timed_span *runs) {
    struct event_timings *events = timings->events;
    for (size_t first = 0, end = 0; first < timings->event_count; first = end) {
        double weight = 0;
        for (; end < timings->event_count && events[end].run == events[first].run; end++) {
            weight += events[end].weight;
        }
        double ms = MAX_OF(runs[events[first].run].ms - timings->timer.floor_ms, 0);
        for (size_t i = first; i < end; i++) {
            readings_add(&events[i].share, ms * events[i].weight / weight);
        }
    }
}

/* A GPU starts a draw before the last has ended, so one that ends in its shadow reads as free. */
size_t timings_find_hidden(struct timings *timings) {
    const double fading = 0.9;
    double least_ms =
        MAX_OF(readings_median(timings->whole_frame) / 100, MIN_BOUND * timings->timer.floor_ms);
    size_t count = SIZE_MAX;
    while (count > MAX_ISOLATED) {
        double shadow_ms = 0;
        count = 0;
        for (size_t i = 0; i < timings->event_count; i++) {
            struct event_timings *event = &timings->events[i];
            event->may_be_hidden =
                event->kind == FRAME_EVENT_DRAW && shadow_ms > MAX_OF(event->weight / 2, least_ms);
            count += event->may_be_hidden;
            shadow_ms = MAX_OF(fading * shadow_ms, event->weight);
        }
        least_ms = MAX_OF(1.5 * least_ms, 1e-6);
    }
    return count;
}

/* Even a tiny draw takes a while to pass through an empty pipeline, and its cut form shows that. */
static double cost_alone(const struct timings *timings, const struct event_timings *event,
                         double ms) {
    const double clear_ratio = 1.5;
    double alone_ms = readings_median(event->isolated) - readings_median(event->isolated_cut);
    double margin_ms = readings_margin(event->isolated) + readings_margin(event->isolated_cut);
    double least_ms =
        MAX_OF(readings_median(timings->whole_frame) / 100, MIN_BOUND * timings->timer.floor_ms);
    return alone_ms > clear_ratio * ms && alone_ms - ms > least_ms + margin_ms ? alone_ms : UNKNOWN;
}

/* The waits of the other timer would cost a short frame more accuracy than they could win. */
bool timings_miss_the_frame(const struct timings *timings, double calls_ms) {
    const double least_ms = 0.5;
    const double max_ratio = 1.5;
    struct readings events = {.count = timings->between.count};
    for (size_t i = 0; i < timings->event_count; i++) {
        for (size_t round = 0; round < events.count; round++) {
            events.ms[round] += timings->events[i].share.ms[round];
        }
    }
    double events_ms = readings_median(events);
    double whole_ms = readings_median(timings->whole_frame);
    return whole_ms > max_ratio * (events_ms + calls_ms) + least_ms;
}

/* A unit's time is a difference of two medians, whose margin is sqrt(2) times that of one. */
enum unit timings_find_bound(const struct timings *timings, const struct event_timings *event,
                             const struct profile_cost *cost) {
    struct readings full = event->alone[ABLATION_FULL];
    if (full.count < 2 || event->is_pooled) {
        return UNIT_NONE;
    }
    double margin_ms = M_SQRT2 * number_margin(full.ms, full.count, readings_median(full));
    double min_ms = MAX_OF(MIN_BOUND * timings->timer.floor_ms, margin_ms);
    return units_bound(cost->units, cost->ms, min_ms * cost->ms / timings_weigh(timings, event));
}

static void estimate_units(const struct timings *timings, const struct event_timings *event,
                           double call_ms, struct profile_event *draw) {
    double ablation_ms[ABLATION_COUNT];
    for (enum ablation ablation = 0; ablation < ABLATION_COUNT; ablation++) {
        bool is_missing =
            ablation_has(ablation, EXPERIMENT_FLAT_SHADER) && event->lacks_flat_shader;
        ablation_ms[ablation] = is_missing ? UNKNOWN : net_ms(timings, event, ablation);
    }
    double alone_ms = timings_weigh(timings, event);
    ablation_ms[ABLATION_FULL] = alone_ms;
    /* Without textures the two ablations are the same draw, and any difference is noise. */
    if (!event->has_textures && event->alone[ABLATION_SCISSORED].count) {
        ablation_ms[ABLATION_TINY_TEXTURES] = alone_ms;
    }
    draw->flat_refusal = event->flat_refusal;
    double *units = draw->cost.units;
    units_estimate(ablation_ms, units);
    /* The timer's overhead holds the cost of issuing one draw, but not that of a whole pool. */
    if (event->is_pooled && number_known(units[UNIT_VERTEX])) {
        units[UNIT_VERTEX] = event->is_one_quad ? 0 : MAX_OF(units[UNIT_VERTEX] - call_ms, 0);
    }
    units_count_setup_as_vertex(units, event->setup_share);
    for (size_t unit = 0; unit < UNIT_COUNT; unit++) {
        units[unit] *= draw->cost.ms / alone_ms;
    }
    draw->bound = timings_find_bound(timings, event, &draw->cost);
}

/*
 * The machine's speed drifts, so each whole replay is compared with the parts that were timed just
 * before it: ms = the sum of each part's median + median(whole - parts). A part's median drops the
 * moments in which it was held up, while on a busy machine every whole replay has some.
 */
static double estimate_whole_frame(const struct timings *timings) {
    struct readings parts = timings->between;
    struct readings excess = timings->whole_frame;
    for (size_t round = 0; round < parts.count; round++) {
        for (size_t i = 0; i < timings->event_count; i++) {
            parts.ms[round] += timings->events[i].share.ms[round];
        }
        excess.ms[round] -= parts.ms[round];
    }
    double ms = readings_median(timings->between) + readings_median(excess);
    for (size_t i = 0; i < timings->event_count; i++) {
        ms += readings_median(timings->events[i].share);
    }
    return ms > 0 ? ms : readings_median(timings->whole_frame);
}

static double sum_parts(const struct profile *profile) {
    double ms = number_or_zero(profile->between_ms);
    for (size_t number = 1; number <= profile_entry_count(profile); number++) {
        ms += profile_entry(profile, number)->cost.ms;
    }
    return ms;
}

static void scale_event(struct profile_event *event, double factor) {
    event->cost.ms *= factor;
    event->noise_ms *= factor;
    for (size_t unit = 0; unit < UNIT_COUNT; unit++) {
        event->cost.units[unit] *= factor;
    }
}

/*
 * The wait after each run ends its overlap with the next, so the parts come out too long. After a
 * copy that the CPU has made, it costs less than the overhead that was taken off, so they come out
 * too short. A larger miss has another cause, and is left to be seen.
 */
static void fit_to_whole_frame(struct profile *profile) {
    const double max_ratio = 1.5;
    double ratio = profile->timed_apart_ms / profile->frame_ms;
    if (!(ratio > 1 / max_ratio && ratio < max_ratio)) {
        return;
    }
    double missing_ms = MAX_OF(profile->frame_ms - profile->timed_apart_ms, 0);
    ARRAY_FOR_EACH (other, &profile->others) {
        other->cost.ms +=
            MIN_OF(missing_ms / (double)profile->others.count, profile->timer.floor_ms);
    }
    double factor = profile->frame_ms / sum_parts(profile);
    for (size_t number = 1; number <= profile_entry_count(profile); number++) {
        scale_event(profile_entry(profile, number), factor);
    }
    profile->between_ms *= factor;
}

void timings_sum_up(const struct timings *timings, struct profile *profile) {
    const struct estimate *parts = profile->totals.parts;
    double calls_ms = parts[TOTAL_DRIVER].ms + parts[TOTAL_COMMANDS].ms;
    double call_ms = calls_ms > 0 ? calls_ms / (double)timings->event_count : 0;
    struct profile_event *next_draw = profile->draws;
    struct profile_event *next_other = profile->others.items;
    for (size_t i = 0; i < timings->event_count; i++) {
        const struct event_timings *event = &timings->events[i];
        struct profile_event *entry = event->kind == FRAME_EVENT_DRAW ? next_draw++ : next_other++;
        entry->cost.ms =
            event->share.count ? readings_median(event->share) : timings_weigh(timings, event);
        entry->alone_ms =
            event->may_be_hidden ? cost_alone(timings, event, entry->cost.ms) : UNKNOWN;
        entry->noise_ms = readings_noise(event->share);
        if (event->kind == FRAME_EVENT_DRAW) {
            estimate_units(timings, event, call_ms, entry);
        }
    }
    profile->frame_ms = estimate_whole_frame(timings);
    profile->between_ms = readings_median(timings->between);
    profile->timed_apart_ms = sum_parts(profile);
    if (timings->timer.kind == TIMER_FINISH) {
        fit_to_whole_frame(profile);
    }
}
