#include "profiler/gl/sampling/probe.h"

#include "base/number.h"
#include "gl/context.h"
#include "gl/guard.h"
#include "gl/hazards.h"
#include "gl/own_objects.h"
#include "gl/tiny_textures.h"
#include "profiler/gl/experiments/override.h"
#include "profiler/gl/timing/timer.h"

enum {
    MAX_SIDE = 4096,
    MAX_REPEATS = 32,
    MIN_SIGNAL = 4, /* times what the clock adds */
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

/* The scratch target has no depth, so it takes more pixels than the app's did. */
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

static void time_ablations(void *data, const struct probe_scratch *scratch) {
    struct probe *probe = data;
    (void)scratch;
    probe->floor_ms = time_floor(probe->draw);
    double min_ms = MIN_SIGNAL * probe->floor_ms;
    double real_ms = probe->ms_in_place - probe->floor_ms;
    bool stands_out = real_ms > min_ms;
    double wanted_repeats = min_ms / MAX_OF(probe->expected_ms, min_ms / MAX_REPEATS);
    size_t repeats = stands_out || !(wanted_repeats > 1) ? 1 : (size_t)number_ceil(wanted_repeats);
    bool is_tested = gl_IsEnabled(GL_DEPTH_TEST) || gl_IsEnabled(GL_STENCIL_TEST);
    struct gl_sampled sampled[MAX_SAMPLED_TEXTURES];
    bool has_textures = gl_sampled_textures(sampled) > 0;

    /* A ablation that would only repeat the one above is not run. */
    double ms[ABLATION_COUNT];
    ms[ABLATION_FULL] =
        stands_out && !is_tested ? real_ms : time_ablation(probe, ABLATION_FULL, repeats);
    ms[ABLATION_TINY_TEXTURES] =
        has_textures ? time_ablation(probe, ABLATION_TINY_TEXTURES, repeats) : ms[ABLATION_FULL];
    for (enum ablation ablation = ABLATION_FLAT; ablation < ABLATION_COUNT; ablation++) {
        ms[ablation] = time_ablation(probe, ablation, repeats);
    }
    units_estimate(ms, probe->units);
    if (stands_out) {
        fit_to_real_draw(probe->units, real_ms);
    }
}

static struct probe_scratch create_scratch(void) {
    GLint viewport[4] = {0};
    gl_GetIntegerv(GL_VIEWPORT, viewport);
    struct gl_level level = {GL_RENDERBUFFER, .depth = 1, .internal_format = GL_RGBA8};
    level.width = (GLsizei)CLAMP((int64_t)viewport[0] + viewport[2], 1, MAX_SIDE);
    level.height = (GLsizei)CLAMP((int64_t)viewport[1] + viewport[3], 1, MAX_SIDE);
    struct attachment image = {gl_own_create(GL_OBJECT_RENDERBUFFER, GL_RENDERBUFFER)};
    struct gl_object app_image = gl_object_bind(image.object);
    gl_RenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, level.width, level.height);
    gl_object_bind(app_image);
    return (struct probe_scratch){image, level};
}

/* Made for each probe: between two calls of the app's, no name of its choosing can meet it. */
static bool work_in(const struct probe_scratch *scratch, probe_work *work, void *data) {
    struct gl_object target = gl_own_create(GL_OBJECT_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER);
    struct gl_object app_target = gl_object_bind(target);
    GLenum binding = gl_has(GL_FEATURE_READ_FRAMEBUFFER) ? GL_DRAW_FRAMEBUFFER : GL_FRAMEBUFFER;
    bool is_ready = target.name && gl_bound_name(target.kind, binding) == target.name;
    if (is_ready) {
        attachment_write(binding, GL_COLOR_ATTACHMENT0, &scratch->image);
        is_ready = gl_CheckFramebufferStatus(binding) == GL_FRAMEBUFFER_COMPLETE;
    }
    if (is_ready) {
        work(data, scratch);
    }
    gl_object_bind(app_target);
    gl_own_delete(target);
    return is_ready;
}

const char *probe_aside(unsigned hazards, const struct probe_scratch *given, probe_work *work,
                        void *data) {
    const char *reason = gl_hazard_reason(gl_hazards(hazards));
    if (reason) {
        return reason;
    }
    struct gl_guard guard = gl_guard_begin();
    struct probe_scratch scratch = given ? *given : create_scratch();
    bool is_done = work_in(&scratch, work, data);
    if (!given) {
        gl_own_delete(scratch.image.object);
        gl_tiny_textures_release();
    }
    if (!is_done || gl_guard_failed()) {
        reason = "the driver would not draw to a scratch target";
    }
    gl_guard_end(guard);
    return reason;
}

/* Putting the pack state back asks for some that the driver may lack, which is no failure. */
void probe_read(const struct probe_scratch *scratch, struct pixels *pixels) {
    pixels_read(pixels, &scratch->image, &scratch->level, &(struct error){0});
    gl_guard_failed();
}

int64_t probe_count_differing(struct pixels *one, struct pixels *other) {
    int64_t count = one->data && other->data ? (int64_t)pixels_count_differing(one, other) : -1;
    pixels_finish(one);
    pixels_finish(other);
    return count;
}

const char *probe_run(struct probe *probe) {
    const char *reason = probe_aside(GL_HAZARDS_OF_REPEATING, NULL, time_ablations, probe);
    return reason || number_known(probe->units[UNIT_RASTER])
               ? reason
               : "its programs cannot be given a flat shader";
}
