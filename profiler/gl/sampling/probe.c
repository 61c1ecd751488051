#include "profiler/gl/sampling/probe.h"

#include "base/number.h"
#include "base/own_time.h"
#include "gl/context.h"
#include "gl/guard.h"
#include "gl/hazards.h"
#include "profiler/gl/experiments/override.h"
#include "profiler/gl/sampling/draw_state.h"
#include "profiler/gl/sampling/mesh_pixels.h"
#include "profiler/gl/sampling/scratch_depth.h"
#include "profiler/gl/sampling/waited_probe.h"
#include "profiler/gl/scratch_draw.h"

struct job {
    struct probe probe;
    const struct repeated_draw *draw;
    struct app_depth app_depth;
    bool has_plain_target;
    bool is_ahead_of_gpu;
    struct probe_result result;
};

/* A driver compiles each variant of a draw at its first use. */
static const char *warm_up(const struct repeated_draw *draw, bool has_textures) {
    enum variant_refusal refusal = VARIANT_NOT_REFUSED;
    for (enum ablation ablation = 0; !refusal && ablation < ABLATION_COUNT; ablation++) {
        if (!ablation_has(ablation, EXPERIMENT_NULL_VIEWPORT) &&
            repeated_draw_needs(ablation, has_textures)) {
            struct override override;
            override_begin(&override, ablation_experiments[ablation] |
                                          EXPERIMENT_BIT(EXPERIMENT_NULL_VIEWPORT));
            refusal = override.altered.flat_refusal;
            draw->issue_start(draw->data);
            override_end(&override);
        }
    }
    return variant_refusals[refusal].text;
}

static GLint row_of_strip(const GLint *viewport, size_t strip) {
    return viewport[1] + (GLint)(viewport[3] * (int64_t)strip / PROBE_STRIPS);
}

/* Within the app's own scissor box. */
static struct saved_scissor scissor_to_band(struct probe_band band) {
    GLint viewport[4] = {0};
    gl_GetIntegerv(GL_VIEWPORT, viewport);
    struct saved_scissor app = scissor_save();
    const GLint *box = app.is_enabled ? app.box : viewport;
    GLint bottom = MAX_OF(row_of_strip(viewport, band.first), box[1]);
    int64_t top = MIN_OF(row_of_strip(viewport, band.end), (int64_t)box[1] + box[3]);
    scissor_to((GLint[4]){box[0], bottom, box[2], (GLint)MAX_OF(top - bottom, 0)});
    return app;
}

static void run_in_scratch(void *data, const struct scratch *scratch) {
    struct job *job = data;
    const struct repeated_draw *draw = job->draw;
    struct stamped_probes *stamped = job->probe.stamped;
    struct gl_sampled sampled[MAX_SAMPLED_TEXTURES];
    bool has_textures = gl_sampled_textures(sampled) > 0;
    job->result.refusal = warm_up(draw, has_textures);
    if (job->result.refusal || gl_guard_failed()) {
        job->result.refusal = job->result.refusal ? job->result.refusal : SCRATCH_DRAW_FAILED;
        return;
    }
    struct probe_band band = job->result.order.band;
    bool is_whole = !probe_band_exists(band);
    double pixels = UNKNOWN;
    if (is_whole && stamped) {
        stamped_probes_measure_mesh(stamped, draw);
    } else if (is_whole && draw->triangles >= MIN_MESH_TRIANGLES) {
        pixels = mesh_pixels_count(draw);
    }
    struct scratch_depth depth = scratch_depth_attach(job->app_depth, scratch);
    /* The first write to new memory is slow. */
    gl_Clear(GL_COLOR_BUFFER_BIT);
    /* Only now, since a driver may compile a shader to clear part of an image. */
    struct saved_scissor scissor = is_whole ? (struct saved_scissor){0} : scissor_to_band(band);
    if (stamped) {
        job->is_ahead_of_gpu = stamped_probes_issue(stamped, draw, has_textures, job->result.order,
                                                    job->probe.calibration);
    } else {
        waited_probe_run((struct waited_probe){draw, has_textures, job->has_plain_target},
                         &job->result);
        job->result.setup_share = units_setup_share((double)draw->triangles, pixels);
    }
    scratch_depth_detach(&depth);
    if (!is_whole) {
        scissor_restore(&scissor);
    }
}

struct probe probe_begin(struct stamped_probes *stamped,
                         const struct timer_calibration *calibration, bool is_before_draw) {
    if (!stamped_probes_begin(stamped)) {
        return (struct probe){0};
    }
    bool times_real_draw = is_before_draw && !gl_hazards(GL_HAZARDS_OF_REPEATING);
    if (times_real_draw) {
        stamped_probes_stamp_real_draw(stamped);
    }
    return (struct probe){stamped, calibration, times_real_draw};
}

/*
 * A GPU that has begun the probe has only vhud's work left, and waiting for that keeps it out of
 * the app's later frames. One that is behind would stall the app, and so is asked later.
 */
void probe_run(struct probe probe, const struct repeated_draw *draw, struct probe_order order,
               bool may_be_late) {
    if (probe.times_real_draw && !gl_hazards(GL_HAZARDS_OF_REPEATING)) {
        stamped_probes_stamp_real_draw(probe.stamped);
    }
    order.state = draw_state_id();
    struct job job = {probe, draw, scratch_depth_look(), .result = {order, .floor_ms = UNKNOWN}};
    job.has_plain_target = !job.app_depth.framebuffer && !gl_hazards(GL_HAZARDS_OF_CALLS) &&
                           gl_get_integer(GL_SAMPLES) <= 1;
    if (probe.stamped && !may_be_late && !gl_hazards(GL_HAZARDS_OF_WAITING)) {
        timer_wait_for_gpu(DISTURBED_BY_SAMPLING);
    }
    const char *refusal = scratch_draw_like_app(GL_HAZARDS_OF_REPEATING, run_in_scratch, &job);
    job.result.refusal = job.result.refusal ? job.result.refusal : refusal;
    if (!probe.stamped || job.result.refusal) {
        sampled_frame_add_result(&job.result);
        return;
    }
    stamped_probes_keep(probe.stamped);
    if (!job.is_ahead_of_gpu || !may_be_late) {
        stamped_probes_take_all(probe.stamped);
    }
}
