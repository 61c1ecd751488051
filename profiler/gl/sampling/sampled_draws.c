#include "profiler/gl/sampling/sampled_draws.h"

#include "base/number.h"
#include "base/real_time.h"
#include "gl/context.h"
#include "gl/hazards.h"
#include "profiler/gl/sampling/probe.h"
#include "profiler/gl/timing/timer.h"

static const char *find_refusal(void) {
    return gl_hazard_reason(
        gl_hazards(GL_HAZARDS_OF_CALLS | GL_HAZARD_SUBROUTINES | GL_HAZARDS_OF_WAITING));
}

/* Returns how long that took. A refusal ends the frame's sampling. */
static double wait_for_gpu(struct sampler *sampler) {
    struct unit_loads *loads = &sampler->loads;
    loads->refusal = loads->refusal ? loads->refusal : find_refusal();
    if (loads->refusal) {
        return 0;
    }
    double ms = timer_wait_for_gpu();
    sampler->waits_ms += ms;
    return ms;
}

static unsigned strata_due(const struct sampler *sampler) {
    /* Compiling a shader may have used up the budget. */
    return sampler->own_ms < sampler->budget_ms
               ? sampler_strata_of(sampler, sampler->draws) & sampler->picked
               : 0;
}

static bool starts_span(const struct sampler *sampler) {
    return sampler->draws == (sampler->span ? sampler->spans.ends[sampler->span - 1] : 0);
}

void sampler_before_draw(struct sampler *sampler) {
    if (sampler->phase == SAMPLER_TIMING_SPANS ? starts_span(sampler) : strata_due(sampler) != 0) {
        wait_for_gpu(sampler);
    }
    sampler->began_ns = real_time_ns();
}

static void end_span(struct sampler *sampler) {
    sampler->spans.ms[sampler->span] += wait_for_gpu(sampler);
    sampler->spans.ends[sampler->span++] = sampler->draws;
    sampler->own_ms += sampler->floor_ms;
}

/* The time between the draws is the app's. The last span takes any draws beyond the plan. */
static void add_to_span(struct sampler *sampler, double call_ms) {
    struct draw_spans *spans = &sampler->spans;
    spans->ms[sampler->span] += call_ms;
    sampler->draws++;
    if (sampler->draws == spans->ends[sampler->span] && sampler->span + 1 < spans->count) {
        end_span(sampler);
    }
}

static void probe_draw(struct sampler *sampler, const struct gl_draw *draw, double call_ms,
                       unsigned strata) {
    const double max_overhead_ms = 10; /* more is a shader being compiled, which happens once */
    struct probe probe = {draw, call_ms + wait_for_gpu(sampler),
                          sampler->picks[__builtin_ctz(strata)].ms};
    if (sampler->loads.refusal) {
        return;
    }
    int64_t began_ns = real_time_ns();
    const char *refusal = draw ? probe_run(&probe) : "it draws with glBegin or display lists";
    double took_ms = ns_to_ms(real_time_ns() - began_ns);
    sampler->own_ms += took_ms;
    if (!refusal) {
        sampler->floor_ms = probe.floor_ms;
        sampler->probe_overhead_ms = MIN_OF(took_ms - probe.drawing_ms, max_overhead_ms);
    }
    for (size_t stratum = 0; stratum < UNIT_STRATA; stratum++) {
        if (strata >> stratum & 1) {
            sampler->loads.strata[stratum].refusal = refusal;
            sampler->loads.strata[stratum].is_visited = true;
        }
        if ((strata >> stratum & 1) && !refusal) {
            unit_loads_add_probe(&sampler->loads, stratum, probe.units, probe.expected_ms);
        }
    }
}

void sampler_after_draw(struct sampler *sampler, const struct gl_draw *draw) {
    double call_ms = ns_to_ms(real_time_ns() - sampler->began_ns);
    if (sampler->phase == SAMPLER_TIMING_SPANS) {
        add_to_span(sampler, call_ms);
        return;
    }
    unsigned strata = strata_due(sampler);
    if (strata) {
        probe_draw(sampler, draw, call_ms, strata);
    }
    sampler->draws++;
}

void sampler_before_present(struct sampler *sampler) {
    if (sampler->phase != SAMPLER_TIMING_SPANS) {
        return;
    }
    if (!starts_span(sampler)) {
        end_span(sampler);
    }
    sampler->spans.count = sampler->span;
}
