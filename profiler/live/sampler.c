/* When to sample, and which draws. */
#include "profiler/live/sampler.h"

#include "base/log.h"
#include "base/number.h"

enum {
    /* A sampled frame has no frame time, so they are kept few. */
    MIN_IDLE_FRAMES = 16,
    MIN_IDLE_MS = 400,
    /* Compiling shaders for the first probes costs an unknown amount, so this is saved up first. */
    FIRST_BUDGET_MS = 40,
    PROBE_ABLATIONS = 3,
};

/* Of the run time. The rest of the 3% is for costs that are known only once they are paid. */
static const double allowed_share = 0.024;

/* Bit-reversed, so that any few in a row are spread over the frame. */
static size_t stratum_of_visit(size_t visit) {
    size_t stratum = 0;
    for (size_t bit = 1; bit < UNIT_STRATA; bit *= 2) {
        stratum = stratum * 2 + ((visit & bit) != 0);
    }
    return stratum;
}

static bool differs_twofold(double first, double second) {
    return first > 2 * second || second > 2 * first;
}

static void finish_spans(struct sampler *sampler) {
    struct draw_spans *spans = &sampler->spans;
    for (size_t span = 0; span < spans->count; span++) {
        spans->ms[span] = MAX_OF(spans->ms[span] - sampler->floor_ms, spans->ms[span] / 10);
    }
    double draws_ms = draw_spans_total_ms(spans);
    if (differs_twofold(draws_ms, sampler->loads.draws_ms)) {
        log_debug(LOG_APP, "its draws went from %.2f to %.2f ms, so the unit loads start afresh",
                  sampler->loads.draws_ms, draws_ms);
        unit_loads_forget(&sampler->loads);
    }
    sampler->loads.draws_ms = draws_ms;
}

unsigned sampler_strata_of(const struct sampler *sampler, size_t draw) {
    unsigned strata = 0;
    for (size_t stratum = 0; stratum < UNIT_STRATA; stratum++) {
        strata |= (unsigned)(sampler->picks[stratum].draw == draw) << stratum;
    }
    return strata;
}

/* The strata take turns, while the budget lasts and the probes add at most half a frame's time. */
static void pick_draws(struct sampler *sampler, double usual_ms) {
    const double golden_ratio = 0.618033988749895;
    double offset = 0.5 + golden_ratio * (double)(sampler->samples++ % 1000);
    offset -= number_floor(offset);
    for (size_t stratum = 0; stratum < UNIT_STRATA; stratum++) {
        sampler->picks[stratum] =
            draw_spans_pick(&sampler->spans, ((double)stratum + offset) / UNIT_STRATA);
    }
    bool is_first_sweep = !unit_loads_all_visited(&sampler->loads);
    double planned_ms = 0;
    sampler->picked = 0;
    for (size_t i = 0; i < UNIT_STRATA; i++) {
        size_t stratum = stratum_of_visit(sampler->visit);
        if (is_first_sweep && sampler->loads.strata[stratum].is_visited) {
            sampler->visit++;
            continue;
        }
        struct picked_draw pick = sampler->picks[stratum];
        double cost_ms = sampler->picked >> stratum & 1
                             ? 0
                             : sampler->probe_overhead_ms + PROBE_ABLATIONS * pick.ms;
        sampler->needed_ms = sampler->spans_cost_ms + cost_ms;
        planned_ms += cost_ms;
        if (planned_ms > sampler->budget_ms ||
            (cost_ms > 0 && sampler->picked && !is_first_sweep && planned_ms > usual_ms / 2)) {
            break;
        }
        sampler->picked |= sampler_strata_of(sampler, pick.draw);
        sampler->visit++;
    }
}

/* A probed frame may always have fewer draws than the timed one, and the sweep must still end. */
static void skip_absent_draws(struct sampler *sampler) {
    for (size_t stratum = 0; stratum < UNIT_STRATA; stratum++) {
        if ((sampler->picked >> stratum & 1) && sampler->picks[stratum].draw >= sampler->draws) {
            sampler->loads.strata[stratum].is_visited = true;
        }
    }
}

static bool is_due(const struct sampler *sampler) {
    double needed_ms = sampler->samples ? sampler->needed_ms : FIRST_BUDGET_MS;
    return !sampler->is_suspended && sampler->idle_frames >= MIN_IDLE_FRAMES &&
           sampler->idle_ms >= MIN_IDLE_MS && sampler->budget_ms >= needed_ms;
}

static void enter(struct sampler *sampler, enum sampler_phase phase) {
    sampler->phase = phase;
    sampler->draws = 0;
    sampler->span = 0;
    sampler->own_ms = 0;
    sampler->waits_ms = 0;
    sampler->idle_frames = 0;
    sampler->idle_ms = 0;
}

/* The app may have slowed the frame too, so the excess is clamped to what sampling can explain. */
static double estimate_cost_ms(const struct sampler *sampler, struct sampler_frame frame) {
    double excess_ms = frame.elapsed_ms - frame.usual_ms;
    double max_ms = sampler->own_ms + sampler->waits_ms;
    return number_known(excess_ms) ? CLAMP(excess_ms, sampler->own_ms, max_ms) : max_ms;
}

double sampler_end_frame(struct sampler *sampler, struct sampler_frame frame) {
    double elapsed_ms = number_known(frame.elapsed_ms) ? frame.elapsed_ms : 0;
    double cost_ms = estimate_cost_ms(sampler, frame);
    /* An unused budget is capped, or it would be spent in one long stall. */
    double max_budget_ms = MAX_OF(2 * sampler->needed_ms, MAX_OF(FIRST_BUDGET_MS, frame.usual_ms));
    sampler->budget_ms =
        MIN_OF(sampler->budget_ms + allowed_share * elapsed_ms, max_budget_ms) - cost_ms;
    sampler->idle_frames++;
    sampler->idle_ms += elapsed_ms;
    unit_loads_pass_time(&sampler->loads, elapsed_ms, frame.usual_ms);

    if (sampler->phase == SAMPLER_PROBING) {
        skip_absent_draws(sampler);
    }
    if (sampler->phase == SAMPLER_TIMING_SPANS && sampler->draws < frame.draws - frame.draws / 10) {
        sampler->loads.refusal = "it also draws on other threads or surfaces";
    }
    if (sampler->phase == SAMPLER_TIMING_SPANS && sampler->spans.count && !sampler->loads.refusal) {
        sampler->spans_cost_ms = cost_ms;
        finish_spans(sampler);
        pick_draws(sampler, frame.usual_ms);
        enter(sampler, sampler->picked ? SAMPLER_PROBING : SAMPLER_IDLE);
    } else if (sampler->phase != SAMPLER_IDLE) {
        enter(sampler, SAMPLER_IDLE);
    } else if (is_due(sampler) && frame.draws == 0) {
        sampler->loads.refusal = "it draws nothing";
    } else if (is_due(sampler)) {
        sampler->loads.refusal = NULL;
        sampler->spans = draw_spans_plan(&sampler->spans, frame.draws);
        enter(sampler, SAMPLER_TIMING_SPANS);
    }
    return cost_ms;
}

void sampler_put_off(struct sampler *sampler) {
    enter(sampler, SAMPLER_IDLE);
}

void sampler_stop(struct sampler *sampler) {
    sampler_put_off(sampler);
    if (sampler->loads.draws_ms > 0) {
        unit_loads_forget(&sampler->loads);
        sampler->loads.draws_ms = 0;
    }
    sampler->loads.refusal = NULL;
    sampler->is_suspended = false;
}

void sampler_suspend(struct sampler *sampler) {
    sampler_stop(sampler);
    sampler->loads.refusal = "the frame is being altered";
    sampler->is_suspended = true;
}
