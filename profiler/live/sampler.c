/* When to sample, and which draws. */
#include "profiler/live/sampler.h"

#include "base/log.h"
#include "base/number.h"

enum {
    /* Before a sample. An app's first frames are seldom like the rest. */
    MIN_IDLE_FRAMES = 12,
    MIN_IDLE_MS = 400,
    MAX_AWAITED_FRAMES = 100,
    MAX_HURRIED_AWAITED_FRAMES = 3,
    MAX_REFINEMENTS = 3,
    MAX_PROBING_FRAMES = 3, /* after that the spans are out of date */
    MAX_OVERHEAD_MS = 10,   /* more is a shader being compiled, which happens once */

    /* The first estimate. With the idle frames before it, it takes fewer than 40. */
    FIRST_TURNS = 3,
    FIRST_STRATA_IN_FRAME = 4,
    LATE_FRAMES = 20, /* after these, it settles for one turn of each stratum */
    MAX_HURRIED_FRAMES = 60,
};

/* Of the run time. The rest of the 2% is for costs that are known only once they are paid. */
static const double allowed_share = 0.016;
static const double thrifty_share = 0.002;

/* Bit-reversed, so that any few in a row are spread over the frame. */
static size_t stratum_of_visit(size_t visit) {
    size_t stratum = 0;
    for (size_t bit = 1; bit < UNIT_STRATA; bit *= 2) {
        stratum = stratum * 2 + ((visit & bit) != 0);
    }
    return stratum;
}

static bool is_late(const struct sampler *sampler) {
    return !sampler->has_first_estimate && sampler->hurried_frames >= LATE_FRAMES;
}

/* What probes may add to one frame without a visible stutter. */
static double room_ms(double usual_ms) {
    const double unnoticed_ms = 3;
    return MAX_OF(usual_ms / 3, unnoticed_ms);
}

static void add_units(struct sampler *sampler, unsigned strata, const double *units,
                      double noise_ms, double draw_ms) {
    for (size_t stratum = 0; stratum < UNIT_STRATA; stratum++) {
        if (strata >> stratum & 1) {
            unit_loads_add_probe(&sampler->loads, stratum, units, noise_ms, draw_ms);
        }
    }
}

static void add_heavy(struct sampler *sampler, unsigned strata, const struct heavy_draw *heavy) {
    double units[UNIT_COUNT];
    double draw_ms = heavy_draw_units(heavy, units);
    add_units(sampler, strata, units, 0, draw_ms);
}

static void skip_turns(struct sampler *sampler, unsigned strata, const char *refusal) {
    for (size_t stratum = 0; stratum < UNIT_STRATA; stratum++) {
        if (strata >> stratum & 1) {
            unit_loads_skip_turn(&sampler->loads, stratum, refusal);
        }
    }
}

static void add_whole_probe(struct sampler *sampler, const struct probe_result *result,
                            double usual_ms) {
    const struct probe_order *order = &result->order;
    double ms[UNIT_COUNT];
    double draw_ms = probe_result_units(result, ms);
    log_debug(LOG_APP, "draw %zu was to take %.4f ms; its units take %.4f, %.4f, %.4f and %.4f",
              order->draw + 1, order->expected_ms, ms[UNIT_VERTEX], ms[UNIT_FRAGMENT],
              ms[UNIT_TEXTURE], ms[UNIT_RASTER]);
    if (PROBE_DRAWS * order->expected_ms > room_ms(usual_ms) / 2 &&
        units_sum(ms) > order->expected_ms / 3) {
        add_heavy(sampler, order->strata, heavy_draws_add(&sampler->heavy, result, sampler->draws));
    } else {
        add_units(sampler, order->strata, ms, result->noise_ms, draw_ms);
    }
}

/* It rises slowly, since one wait that was held up would wipe out the times of all the spans. */
static void follow_floor(double *floor_ms, double ms) {
    const double max_rise = 1.25;
    *floor_ms = *floor_ms > 0 ? MIN_OF(ms, max_rise * *floor_ms) : ms;
}

static void take_results(struct sampler *sampler, double usual_ms) {
    struct probe_result results[MAX_PROBE_RESULTS];
    size_t count = sampled_frame_take_results(&sampler->frame, results);
    for (const struct probe_result *result = results; result < results + count; result++) {
        if (result->refusal) {
            skip_turns(sampler, result->order.strata, result->refusal);
            log_debug(LOG_VHUD, "draw %zu is not probed, because %s", result->order.draw + 1,
                      result->refusal);
            continue;
        }
        if (probe_band_exists(result->order.band)) {
            heavy_draws_add(&sampler->heavy, result, sampler->draws);
        } else {
            add_whole_probe(sampler, result, usual_ms);
        }
        if (number_known(result->floor_ms)) {
            follow_floor(&sampler->frame.floor_ms, result->floor_ms);
        }
    }
}

/* Returns whether draws are to be picked from them. */
static bool finish_spans(struct sampler *sampler) {
    double draws_ms = 0;
    size_t draws = 0;
    bool has_gaps = false;
    for (size_t i = 0; i < MAX_LANES; i++) {
        struct lane *lane = &sampler->frame.lanes[i];
        double *ms = lane->spans.ms;
        for (size_t span = 0; !lane->is_stamped && span < lane->spans.count; span++) {
            ms[span] = MAX_OF(ms[span] - sampler->frame.floor_ms, ms[span] / 10);
        }
        draws_ms += draw_spans_total_ms(&lane->spans);
        draws += lane->draws;
        has_gaps |= lane->spans.count > 0 && lane->has_gaps;
    }
    if (!(draws_ms > 0)) {
        return false;
    }
    struct unit_loads *loads = &sampler->loads;
    bool is_exact = !has_gaps && !sampler->has_gaps;
    bool has_other_draws = times_differ((double)draws, (double)sampler->draws, 1.5);
    bool has_changed = loads->draws_ms > 0 && (has_other_draws || is_exact) &&
                       times_differ(draws_ms, loads->draws_ms, has_other_draws ? 2 : 3);
    /* One odd frame is not yet another scene. */
    sampler->doubts_scene = has_changed && !sampler->doubts_scene && !is_late(sampler);
    if (sampler->doubts_scene) {
        return false;
    }
    if (has_changed) {
        log_debug(LOG_APP, "its draws went from %.2f to %.2f ms, so the unit loads start afresh",
                  loads->draws_ms, draws_ms);
        unit_loads_forget(loads);
        heavy_draws_forget(&sampler->heavy);
    } else if (loads->draws_ms > 0 && is_exact) {
        unit_loads_scale(loads, draws_ms / loads->draws_ms);
    }
    loads->draws_ms = draws_ms;
    loads->refusal = NULL;
    sampler->draws = draws;
    sampler->has_gaps = has_gaps;
    return true;
}

static struct pick pick_at(const struct sampled_frame *frame, double at_ms) {
    size_t chosen = 0;
    double offset_ms = 0;
    for (size_t i = 0; i < MAX_LANES && at_ms >= 0; i++) {
        if (frame->lanes[i].spans.count > 0) {
            chosen = i;
            offset_ms = at_ms;
            at_ms -= draw_spans_total_ms(&frame->lanes[i].spans);
        }
    }
    const struct lane *lane = &frame->lanes[chosen];
    return (struct pick){chosen, draw_spans_pick(&lane->spans, offset_ms, !lane->is_stamped)};
}

static void place_picks(struct sampler *sampler) {
    const double golden_ratio = 0.618033988749895;
    double offset = 0.5 + golden_ratio * (double)(sampler->picks++ % 1000);
    offset -= number_floor(offset);
    for (size_t stratum = 0; stratum < UNIT_STRATA; stratum++) {
        double share = ((double)stratum + offset) / UNIT_STRATA;
        sampler->frame.picks[stratum] = pick_at(&sampler->frame, share * sampler->loads.draws_ms);
    }
}

/* A bit for each stratum with the same pick, since one probe serves them all. */
static unsigned strata_sharing(const struct sampled_frame *frame, const struct pick *pick) {
    unsigned strata = 0;
    for (size_t stratum = 0; stratum < UNIT_STRATA; stratum++) {
        const struct pick *other = &frame->picks[stratum];
        bool is_same = other->lane == pick->lane && other->draw.first == pick->draw.first &&
                       other->draw.after_ms == pick->draw.after_ms;
        strata |= (unsigned)is_same << stratum;
    }
    return strata;
}

/* The first estimate probes even a heavy draw twice, since its figures are then kept for long. */
static struct heavy_draw *find_too_heavy(struct sampler *sampler, const struct pick *pick,
                                         double usual_ms) {
    struct heavy_draw *heavy = heavy_draws_find(&sampler->heavy, *pick, sampler->draws);
    bool is_kept = heavy && PROBE_DRAWS * pick->draw.ms > room_ms(usual_ms) &&
                   (sampler->has_first_estimate || heavy_draw_is_confirmed(heavy));
    return is_kept ? heavy : NULL;
}

/* The rest of the room is for a probe's overhead, and for a band that has become costlier. */
static struct planned_band plan_band(const struct sampler *sampler, struct heavy_draw *heavy,
                                     double usual_ms) {
    return heavy_draw_plan_band(heavy, sampler->has_first_estimate ? room_ms(usual_ms) * 2 / 3 : 0);
}

static void order_band(struct sampled_frame *frame, unsigned strata, struct heavy_draw *heavy,
                       struct probe_band band) {
    heavy_draw_order_band(heavy, band);
    for (size_t stratum = 0; stratum < UNIT_STRATA; stratum++) {
        if (strata >> stratum & 1) {
            frame->picks[stratum].band = band;
        }
    }
}

static bool has_room(const struct sampler *sampler, size_t visits, double planned_ms,
                     double usual_ms) {
    if (sampler->has_first_estimate) {
        return planned_ms <= sampler->budget_ms &&
               (sampler->probes == 0 || planned_ms <= room_ms(usual_ms));
    }
    return visits < FIRST_STRATA_IN_FRAME || is_late(sampler) || planned_ms <= room_ms(usual_ms);
}

/* The strata take turns. Until the estimate is whole, those that lag come first. */
static void pick_draws(struct sampler *sampler, double usual_ms) {
    struct sampled_frame *frame = &sampler->frame;
    size_t fewest_turns = unit_loads_turns(&sampler->loads);
    bool catches_up = fewest_turns == 0 || !sampler->has_first_estimate;
    unsigned served = 0;
    place_picks(sampler);
    frame->picked = 0;
    sampler->probes = 0;
    sampler->drawing_ms = 0;
    for (size_t i = 0, visits = 0; i < UNIT_STRATA; i++, sampler->visit++) {
        size_t stratum = stratum_of_visit(sampler->visit);
        const struct pick *pick = &frame->picks[stratum];
        unsigned strata = strata_sharing(frame, pick);
        if ((served >> stratum & 1) ||
            (catches_up && sampler->loads.strata[stratum].turns > fewest_turns)) {
            continue;
        }
        served |= strata;
        struct heavy_draw *heavy = find_too_heavy(sampler, pick, usual_ms);
        struct planned_band plan = {.ms = PROBE_DRAWS * pick->draw.ms};
        if (heavy) {
            add_heavy(sampler, strata, heavy);
            plan = plan_band(sampler, heavy, usual_ms);
        }
        if (heavy && !probe_band_exists(plan.band)) {
            continue;
        }
        double drawing_ms = sampler->drawing_ms + plan.ms;
        double planned_ms = drawing_ms + (double)(sampler->probes + 1) * sampler->probe_overhead_ms;
        if (!has_room(sampler, visits++, planned_ms, usual_ms)) {
            sampler->needed_ms =
                sampler->spans_cost_ms + MAX_OF(planned_ms, 2 * sampler->spans_cost_ms);
            return;
        }
        if (heavy) {
            order_band(frame, strata, heavy, plan.band);
        }
        frame->picked |= strata;
        sampler->probes++;
        sampler->drawing_ms = drawing_ms;
    }
}

static void begin_probing(struct sampler *sampler, double usual_ms) {
    if (sampler->probing_frames++ < MAX_PROBING_FRAMES) {
        pick_draws(sampler, usual_ms);
    }
    if (sampler->probing_frames <= MAX_PROBING_FRAMES && sampler->frame.picked) {
        sampled_frame_begin(&sampler->frame, SAMPLER_PROBING);
    }
}

/* A probed frame may always have fewer draws than the timed one, and the turns must still end. */
static void end_probing(struct sampler *sampler, double own_ms) {
    skip_turns(sampler, sampler->frame.picked, NULL);
    double overhead_ms = (own_ms - sampler->drawing_ms) / (double)sampler->probes;
    sampler->probe_overhead_ms +=
        (CLAMP(overhead_ms, 0, MAX_OVERHEAD_MS) - sampler->probe_overhead_ms) / 2;
}

/* Draws that are made with no surface of their own cost more to see, so they are looked for late.
 */
static void end_spans(struct sampler *sampler, size_t seen_draws, struct sampler_frame frame) {
    bool misses_draws = seen_draws < frame.draws;
    sampler->spans_cost_ms = frame.own_ms;
    sampler->needed_ms = 3 * frame.own_ms + sampler->probe_overhead_ms;
    sampler->probing_frames = 0;
    sampler->awaits_spans =
        !sampler->frame.refusal && (!misses_draws || sampler->frame.adopts_draws);
    sampler->frame.adopts_draws |= misses_draws && !sampler->frame.refusal;
    size_t lanes = 0;
    for (size_t i = 0; i < MAX_LANES; i++) {
        lanes += sampler->frame.lanes[i].draws > 0;
    }
    sampler->has_several_lanes = lanes > 1 || misses_draws;
}

/* The next frame's spans are shorter where these were slow, which singles a costly draw out. */
static bool needs_finer_spans(struct sampler *sampler) {
    const double max_share = 0.125;
    bool is_coarse = false;
    for (size_t i = 0; i < MAX_LANES; i++) {
        const struct lane *lane = &sampler->frame.lanes[i];
        is_coarse |= draw_spans_hide_a_draw(&lane->spans, max_share * sampler->loads.draws_ms,
                                            !lane->is_stamped);
    }
    sampler->refinements = is_coarse ? sampler->refinements + 1 : 0;
    if (is_coarse && sampler->refinements <= MAX_REFINEMENTS && !is_late(sampler)) {
        sampler->needed_ms = sampler->spans_cost_ms;
        return true;
    }
    return false;
}

/* A driver may drain its queue for a probe, which would hold the app up for all those frames. */
static void probe_unless_behind(struct sampler *sampler, struct sampler_frame frame) {
    if (!sampler->has_first_estimate || frame.backlog <= MAX_USUAL_BACKLOG) {
        begin_probing(sampler, frame.usual_ms);
    } else if (unit_loads_turns(&sampler->loads) == 0) {
        sampler->loads.refusal = "the GPU is many frames behind";
    }
}

static void await_spans(struct sampler *sampler, struct sampler_frame frame) {
    size_t max_frames = sampler->has_first_estimate ? MAX_AWAITED_FRAMES + (size_t)frame.backlog
                                                    : MAX_HURRIED_AWAITED_FRAMES;
    if (!sampled_frame_awaits_spans(&sampler->frame)) {
        sampler->awaits_spans = false;
        if (finish_spans(sampler) && !needs_finer_spans(sampler)) {
            probe_unless_behind(sampler, frame);
        }
    } else if (sampler->idle_frames > max_frames) {
        sampler->awaits_spans = false;
        sampler->loses_timestamps = true;
    }
}

/* Picks from a frame that was held up look for a costly draw, and their turns may find none. */
static bool has_had_its_turns(const struct sampler *sampler) {
    const double min_known = 0.75;
    const struct unit_loads *loads = &sampler->loads;
    if (is_late(sampler)) {
        return unit_loads_turns(loads) > 0;
    }
    return unit_loads_turns(loads) >= FIRST_TURNS &&
           (unit_loads_refusal(loads) ||
            unit_loads_so_far(loads, (double[UNIT_COUNT]){0}) >= min_known);
}

static void follow_first_estimate(struct sampler *sampler) {
    if (sampler->has_first_estimate || sampler->hurried_frames == 0) {
        return;
    }
    sampler->has_first_estimate =
        has_had_its_turns(sampler) || sampler->hurried_frames >= MAX_HURRIED_FRAMES;
    sampler->loads.is_settling = !sampler->has_first_estimate;
    sampler->hurried_frames += !sampler->loads.refusal;
    sampler->budget_ms = 0;
}

/* The first estimate waits for the GPU, so it begins before a queue of frames has grown long. */
static bool is_due(const struct sampler *sampler, uint64_t backlog) {
    bool is_rested = sampler->idle_frames >= MIN_IDLE_FRAMES && sampler->idle_ms >= MIN_IDLE_MS;
    if (sampler->has_first_estimate || sampler->loads.refusal) {
        return is_rested &&
               (!sampler->has_first_estimate || sampler->budget_ms >= sampler->needed_ms);
    }
    bool is_queuing = sampler->idle_frames >= MIN_IDLE_FRAMES && backlog > MAX_USUAL_BACKLOG;
    return is_rested || is_queuing || sampler->hurried_frames > 0;
}

static void begin_spans(struct sampler *sampler, size_t draws) {
    if (draws > 0) {
        sampler->frame.expected_draws = draws;
        sampler->hurried_frames += sampler->hurried_frames == 0;
        sampled_frame_begin(&sampler->frame, SAMPLER_TIMING_SPANS);
    } else if (sampler->empty_frames >= MIN_IDLE_FRAMES) {
        sampler->loads.refusal = "it draws nothing";
    }
}

/* An unused budget stops growing, or it would be spent in one long stall. It never shrinks, since
 * what was saved for a heavy draw must last until the spans have been read. */
static void pass_time(struct sampler *sampler, struct sampler_frame frame, bool was_sampled,
                      double cost_ms) {
    double max_budget_ms =
        MAX_OF(2 * sampler->needed_ms + room_ms(frame.usual_ms), sampler->budget_ms);
    double share = frame.is_thrifty ? thrifty_share : allowed_share;
    sampler->budget_ms =
        MIN_OF(sampler->budget_ms + share * frame.elapsed_ms, max_budget_ms) - cost_ms;
    sampler->idle_frames = was_sampled ? 0 : sampler->idle_frames + 1;
    sampler->idle_ms = was_sampled ? 0 : sampler->idle_ms + frame.elapsed_ms;
    sampler->empty_frames = frame.draws ? 0 : sampler->empty_frames + 1;
    unit_loads_pass_time(&sampler->loads, frame.elapsed_ms, frame.usual_ms);
}

double sampler_end_frame(struct sampler *sampler, struct sampler_frame frame,
                         enum timer_kind timer_setting) {
    enum sampler_phase phase = sampler->frame.phase;
    bool was_sampled = phase != SAMPLER_IDLE;
    size_t seen_draws = was_sampled ? sampled_frame_end(&sampler->frame) : 0;
    double own_ms = was_sampled ? frame.own_ms : 0;
    /* A probe that is read late loads the GPU all the same. */
    pass_time(sampler, frame, was_sampled,
              phase == SAMPLER_PROBING ? MAX_OF(own_ms, sampler->drawing_ms) : own_ms);
    sampler->frame.timer_setting = timer_setting;
    take_results(sampler, frame.usual_ms);
    if (was_sampled && sampler->frame.refusal) {
        sampler->loads.refusal = sampler->frame.refusal;
    }
    if (phase == SAMPLER_TIMING_SPANS) {
        end_spans(sampler, seen_draws, frame);
    } else if (phase == SAMPLER_PROBING) {
        end_probing(sampler, own_ms);
    }
    follow_first_estimate(sampler);
    sampler->frame.is_hurried = !sampler->has_first_estimate;

    if (phase == SAMPLER_PROBING && !sampler->loads.refusal) {
        begin_probing(sampler, frame.usual_ms);
    } else if (sampler->awaits_spans) {
        await_spans(sampler, frame);
    }
    if (sampler_is_idle(sampler) && !sampler->awaits_spans && !sampler->is_suspended &&
        is_due(sampler, frame.backlog)) {
        begin_spans(sampler, frame.draws);
    }
    return own_ms;
}

/* One context's head start would hold up the others, and be timed as their work. */
bool sampler_wants_stamps(const struct sampler *sampler) {
    return sampler->frame.phase == SAMPLER_TIMING_SPANS && !sampler->loses_timestamps &&
           !sampler->has_several_lanes;
}

void sampler_put_off(struct sampler *sampler) {
    sampled_frame_forget(&sampler->frame);
    sampler->awaits_spans = false;
    sampler->idle_frames = 0;
    sampler->idle_ms = 0;
}

void sampler_stop(struct sampler *sampler) {
    sampler_put_off(sampler);
    if (sampler->hurried_frames > 0) {
        unit_loads_forget(&sampler->loads);
        sampler->loads.draws_ms = 0;
        heavy_draws_forget(&sampler->heavy);
        sampler->hurried_frames = 0;
        sampler->refinements = 0;
        sampler->loses_timestamps = false;
        sampler->has_first_estimate = false;
    }
    sampler->loads.refusal = NULL;
    sampler->is_suspended = false;
}

void sampler_suspend(struct sampler *sampler) {
    sampler_stop(sampler);
    sampler->loads.refusal = "the frame is being altered";
    sampler->is_suspended = true;
}
