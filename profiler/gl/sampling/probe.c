#include "profiler/gl/sampling/probe.h"

#include "base/number.h"
#include "gl/context.h"
#include "gl/hazards.h"
#include "profiler/gl/experiments/override.h"
#include "profiler/gl/scratch_draw.h"
#include "profiler/gl/timing/timer.h"

enum {
    MAX_REPEATS = 32,
    MIN_SIGNAL = 4, /* in multiples of the timer's overhead */
};

static double time_draws(void (*issue)(const struct gl_draw *draw), const struct gl_draw *draw,
                         size_t repeats) {
    double stamps_ms[2];
    struct timer timer = {TIMER_FINISH, .stamps_ms = stamps_ms};
    timer_stamp(&timer);
    for (size_t i = 0; i < repeats; i++) {
        issue(draw);
    }
    timer_stamp(&timer);
    return stamps_ms[1] - stamps_ms[0];
}

/* Its first use makes the driver compile a variant, so a short draw goes before. */
static double time_ablation(struct probe *probe, enum ablation ablation, size_t repeats) {
    struct override override;
    override_begin(&override, ablation_experiments[ablation]);
    probe->flat_refusal = variant_refusal_first(probe->flat_refusal, override.altered.flat_refusal);
    double ms = UNKNOWN;
    if (override.altered.is_flat || !ablation_has(ablation, EXPERIMENT_FLAT_SHADER)) {
        gl_draw_issue_start(probe->draw);
        ms = time_draws(gl_draw_issue, probe->draw, repeats);
        probe->drawing_ms += ms;
    }
    override_end(&override);
    return (ms - probe->floor_ms) / (double)repeats;
}

static double time_floor(const struct gl_draw *draw) {
    struct override override;
    override_begin(&override, EXPERIMENT_BIT(EXPERIMENT_NULL_VIEWPORT));
    double ms[3];
    for (size_t i = 0; i < COUNT_OF(ms); i++) {
        ms[i] = time_draws(gl_draw_issue_start, draw, 1);
    }
    override_end(&override);
    return number_median(ms, COUNT_OF(ms));
}

/* The scratch target has no depth, so more pixels pass than in the app's own draw. */
static void fit_to_real_draw(double *units, double real_ms) {
    double vertex_ms = MIN_OF(units[UNIT_VERTEX], real_ms);
    double pixel_ms = units_sum(units) - units[UNIT_VERTEX];
    for (size_t unit = 0; pixel_ms > 0 && unit < UNIT_COUNT; unit++) {
        units[unit] *= (real_ms - vertex_ms) / pixel_ms;
    }
    units[UNIT_VERTEX] = vertex_ms;
    if (pixel_ms <= 0) {
        units[UNIT_RASTER] = real_ms - vertex_ms;
    }
}

static void time_ablations(void *data, const struct scratch *scratch) {
    struct probe *probe = data;
    (void)scratch;
    probe->floor_ms = time_floor(probe->draw);
    double min_ms = MIN_SIGNAL * probe->floor_ms;
    double real_ms = probe->app_draw_ms - probe->floor_ms;
    bool is_measurable = real_ms > min_ms;
    double wanted_repeats = min_ms / MAX_OF(probe->expected_ms, min_ms / MAX_REPEATS);
    size_t repeats =
        is_measurable || !(wanted_repeats > 1) ? 1 : (size_t)number_ceil(wanted_repeats);
    bool is_tested = gl_IsEnabled(GL_DEPTH_TEST) || gl_IsEnabled(GL_STENCIL_TEST);
    struct gl_sampled sampled[MAX_SAMPLED_TEXTURES];
    bool has_textures = gl_sampled_textures(sampled) > 0;

    /* An ablation whose time is already known is not run. */
    double ms[ABLATION_COUNT];
    ms[ABLATION_FULL] =
        is_measurable && !is_tested ? real_ms : time_ablation(probe, ABLATION_FULL, repeats);
    ms[ABLATION_TINY_TEXTURES] =
        has_textures ? time_ablation(probe, ABLATION_TINY_TEXTURES, repeats) : ms[ABLATION_FULL];
    for (enum ablation ablation = ABLATION_FLAT; ablation < ABLATION_COUNT; ablation++) {
        ms[ablation] = time_ablation(probe, ablation, repeats);
    }
    units_estimate(ms, probe->units);
    if (is_measurable) {
        fit_to_real_draw(probe->units, real_ms);
    }
}

const char *probe_run(struct probe *probe) {
    const char *reason = scratch_draw(GL_HAZARDS_OF_REPEATING, NULL, time_ablations, probe);
    return reason ? reason : variant_refusals[probe->flat_refusal].text;
}
