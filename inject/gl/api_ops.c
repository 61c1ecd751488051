#include "inject/gl/api_ops.h"

#include "base/log.h"
#include "base/own_time.h"
#include "base/real_time.h"
#include "frame_debugger/gl/capture/cost.h"
#include "gl/copy/quad.h"
#include "gl/edits.h"
#include "gl/hazards.h"
#include "gl/mip_color_textures.h"
#include "gl/program_variant.h"
#include "gl/tiny_textures.h"
#include "inject/gl/capture_request.h"
#include "inject/gl/damage.h"
#include "inject/gl/error_check.h"
#include "inject/gl/error_count.h"
#include "inject/gl/error_search.h"
#include "inject/gl/sparing.h"
#include "inject/gl/surface_ops.h"
#include "inject/gl/timing.h"
#include "profiler/gl/audit/audit.h"
#include "profiler/gl/experiments/flat_colors.h"
#include "profiler/gl/experiments/override.h"
#include "profiler/gl/experiments/picture.h"
#include "profiler/gl/replay/replay_ops.h"
#include "profiler/gl/sampling/sampled_draws.h"
#include "profiler/gl/timing/timer.h"
#include "profiler/gl/usage/usage.h"
#include "profiler/recording/threads.h"
#include "render/gl/composite.h"

#include <string.h>

/* What vhud keeps in the app's context goes once nothing needs it. */
static void release_unneeded(const struct frame_plan *plan) {
    unsigned expected = plan->expected_experiments;
    if (!(expected & EXPERIMENT_BIT(EXPERIMENT_2X2))) {
        gl_tiny_textures_release();
    }
    if (!(expected & EXPERIMENT_BIT(EXPERIMENT_MIP_COLORS))) {
        gl_mip_color_textures_release();
    }
    if (!(expected & EXPERIMENT_BIT(EXPERIMENT_SHADER_MAP))) {
        flat_colors_forget_programs();
    }
    if (!plan->expects_compact_hud) {
        composite_release_objects();
    }
    bool draws_in_app = plan->gpu_method == GPU_BY_QUERIES || plan->expects_sampling;
    if (!draws_in_app) {
        quad_release();
    }
    gl_program_variant_tidy((expected & FLAT_COLOR_EXPERIMENTS) || draws_in_app);
    gl_edits_tidy();
}

static void plan_stacks(struct stack_needs needs) {
    usage_leave_untraced(needs.untraced_findings);
    for (enum gl_object_kind kind = 0; kind < GL_OBJECT_KIND_COUNT; kind++) {
        if (needs.sampled_kinds >> kind & 1) {
            gl_origins_start_sample(kind);
        }
    }
}

static bool may_wait(void) {
    return gl_current && !gl_hazards(GL_HAZARDS_OF_ANY_CALL | GL_HAZARDS_OF_WAITING);
}

/* Returns how long it took, in ms, none of which is the frame's. */
static double finish_for_capture(void) {
    struct own_span span = own_time_begin(DISTURBED_BY_CAPTURE);
    int64_t began_ns = real_time_ns();
    gl_Finish();
    own_time_end(span);
    return ns_to_ms(real_time_ns() - began_ns);
}

/* The GPU may be frames behind, which the first measured frame would wait for. */
static void plan_capture_cost(bool is_measured) {
    if (is_measured && !capture_cost_is_measured() && may_wait()) {
        finish_for_capture();
    }
    capture_cost_set_measured(is_measured);
}

static void begin_frame(struct surface *surface, const struct frame_plan *plan) {
    damage_expect_hud(plan->shows_hud);
    error_check_plan(plan);
    sparing_set_tracking(plan->tracks_persistence);
    timing_set_calls(plan->times_calls);
    capture_request_plan(plan);
    plan_capture_cost(plan->measures_capture);
    if (!surface) {
        return;
    }
    gl_surface_of(surface)->plan = *plan;
    picture_begin_frame();
    release_unneeded(plan);
    plan_stacks(plan->stack_needs);
    if (plan->audits) {
        audit_begin_frame();
    } else if (!plan->checks_errors) {
        audit_forget();
    }
    timing_begin_frame(plan);
}

static bool change_capture(const struct frame_plan *plan) {
    capture_request_change_plan(plan);
    plan_capture_cost(plan->measures_capture);
    return capture_request_is_pending();
}

static void end_drawing(struct surface *surface) {
    (void)surface;
    usage_excuse_wait();
    if (gl_current) {
        threads_note_context(gl_current->number);
        programs_leave_context();
    }
    sampled_draws_pause();
}

/* Or the capture's last copies would wait for it, and a slow frame on the GPU would pass as theirs.
 */
static void wait_for_apps_work(void) {
    if (!gl_current->quirks.finish_is_free) {
        timer_wait_for_gpu(DISTURBED_BY_CAPTURE);
        return;
    }
    enum frame_part before = time_account_enter(PART_GPU_WAIT);
    gl_Finish();
    time_account_enter(before);
}

static void collect_capture(struct surface *surface, struct frame_report *report) {
    if (gl_surface_current && gl_surface_of(surface) != gl_surface_current) {
        capture_request_give_up("it presents a surface that is not current");
    }
    report->experiments = capture_experiments();
    bool waits = capture_cost_is_measured() && capture_request_is_on_this_thread() && may_wait();
    if (waits) {
        wait_for_apps_work();
    }
    capture_request_collect(&report->capture);
    if (waits && may_wait()) {
        /* The same objects were copied among the app's work, which took as long. */
        own_time_add_on_gpu(DISTURBED_BY_CAPTURE, finish_for_capture());
    }
}

static void list_largest_objects(struct hud_memory *memory) {
    struct gl_resource largest[COUNT_OF(memory->largest)];
    memory->count = gl_object_memory_largest(largest, COUNT_OF(largest), NULL);
    for (size_t i = 0; i < memory->count; i++) {
        struct hud_object *object = &memory->largest[i];
        struct gl_resource_text words = gl_resource_describe(&largest[i]);
        text_format(object->name, sizeof object->name, "%s",
                    largest[i].label[0] ? largest[i].label : words.name);
        text_format(object->description, sizeof object->description, "%s",
                    words.format[0] ? words.format : "buffer");
        object->bytes = largest[i].marks & GL_MARK_UNSIZED ? UNKNOWN : (double)largest[i].bytes;
    }
}

static void collect_memory(const struct report_request *request, struct frame_report *report) {
    report->texture_bytes = gl_object_memory_bytes(GL_OBJECT_TEXTURE);
    report->buffer_bytes = gl_object_memory_bytes(GL_OBJECT_BUFFER);
    report->renderbuffer_bytes = gl_object_memory_bytes(GL_OBJECT_RENDERBUFFER);
    if (request->lists_objects) {
        list_largest_objects(&report->memory);
    }
}

/* A run that only writes a log has no HUD to say that its times are of unaltered draws. */
static void warn_of_unknown_binaries(struct refused_draws unflattened) {
    static bool has_warned;
    if (unflattened.reason == VARIANT_UNKNOWN_BINARY && !has_warned) {
        has_warned = true;
        log_message("the experiment does not apply to all of the frame, because %s",
                    variant_refusals[unflattened.reason].text);
    }
}

static void collect_legend(const struct surface *surface, const struct report_request *request,
                           struct frame_report *report) {
    struct overdraw *overdraw = &report->legend.overdraw;
    if (report->experiments & PICTURE_EXPERIMENTS) {
        picture_describe(&report->legend);
    }
    report->legend.uncolored = report->unflattened;
    /* In an experiment's first frames draws are spared, and the count is missing or short. */
    bool is_awaited =
        !report->knows_persistence && (!number_known(overdraw->mean) || overdraw->is_at_least);
    if (!(report->experiments & EXPERIMENT_BIT(EXPERIMENT_OVERDRAW))) {
        overdraw->mean = UNKNOWN;
    } else if (request->counts_overdraw || is_awaited) {
        *overdraw = picture_measure_overdraw(surface->width, surface->height);
    }
}

static void collect(struct surface *surface, const struct report_request *request,
                    struct frame_report *report) {
    error_check_read_leftovers();
    collect_capture(surface, report);
    report->tally = tally_take(&gl_surface_of(surface)->tally);
    error_count_end_frame(&report->tally);
    error_search_end_frame(report->tally.counts[TALLY_ERRORS] > 0);
    capture_request_end_frame(&report->capture, report->tally.counts[TALLY_DRAWS]);
    report->spared_draws = pixel_flow_end_frame(surface, request->is_first_frame);
    report->unflattened = override_take_unflattened();
    warn_of_unknown_binaries(report->unflattened);
    report->knows_persistence = pixel_flow_is_warm();
    timing_collect(request, report);
    if (audit_is_on) {
        struct own_span span = own_time_begin(DISTURBED_BY_AUDIT);
        audit_end_frame();
        own_time_end(span);
    }
    usage_end_frame(&report->findings);
    collect_memory(request, report);
    collect_legend(surface, request, report);
}

static void discard_counts(void) {
    tally_discard();
    error_count_skip_calls();
    threads_discard_calls();
    programs_enter_context();
}

static double wait_idle(void) {
    return may_wait() ? timer_wait_for_gpu(DISTURBED_BY_TIMING) : 0;
}

static void identify(struct device_identity *identity) {
    if (!gl_current) {
        return;
    }
    const struct gl_features *features = &gl_current->features;
    _Static_assert(sizeof identity->renderer == sizeof gl_current->renderer &&
                       sizeof identity->driver == sizeof gl_current->driver,
                   "they are copied whole");
    memcpy(identity->renderer, gl_current->renderer, sizeof identity->renderer);
    memcpy(identity->driver, gl_current->driver, sizeof identity->driver);
    text_format(identity->api, sizeof identity->api, "OpenGL%s %d.%d", features->is_es ? " ES" : "",
                features->version / 10, features->version % 10);
    identity->has_nvml = gl_current->quirks.reports_load_by_nvml;
}

static size_t count_shader_edits(void) {
    return gl_edits_exist() ? gl_edits_count() : 0;
}

static void stop(void) {
    capture_request_cancel();
    begin_frame(NULL, &(struct frame_plan){0});
}

static void abandon_frame(struct surface *surface) {
    if (!surface && gl_surface_current && !gl_hazards(GL_HAZARD_INSIDE_BEGIN_END)) {
        surface = &gl_surface_current->base;
    }
    if (!surface) {
        return;
    }
    error_check_pause();
    damage_repair(gl_surface_of(surface));
    capture_request_cancel();
    timing_abandon_frame();
    sampled_draws_pause();
    sampler_stop(&surface->sampler);
    gl_surface_ops.set_vsync_off(surface, false);
}

const struct api_ops gl_api_ops = {
    .name = "GL",
    .experiments = EXPERIMENT_BIT(EXPERIMENT_COUNT) - 1,
    .replay = &gl_replay_ops,
    .gpu_timing = timing_choose_for_gpu,
    .begin_frame = begin_frame,
    .end_drawing = end_drawing,
    .collect = collect,
    .discard_counts = discard_counts,
    .change_capture = change_capture,
    .release_capture = capture_request_release,
    .wait_idle = wait_idle,
    .identify = identify,
    .count_shader_edits = count_shader_edits,
    .reset_shader_edits = gl_edits_reset,
    .stop = stop,
    .abandon_frame = abandon_frame,
};

void gl_api_leave_context(void) {
    error_check_pause();
    error_check_read_leftovers();
    timing_leave_context();
    sampled_draws_pause();
    programs_leave_context();
}
