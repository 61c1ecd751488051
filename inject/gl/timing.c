#include "inject/gl/timing.h"

#include "base/slow_path.h"
#include "gl/hazards.h"
#include "profiler/gl/sampling/sampled_draws.h"
#include "profiler/gl/timing/calibration.h"
#include "profiler/gl/timing/call_clock.h"
#include "profiler/gl/usage/usage.h"

static enum stamp_trust find_trust(struct usage *usage, enum timer_kind setting) {
    const struct surface *surface = gl_surface_current ? &gl_surface_current->base : NULL;
    return usage->gpu_clock.ring.has_yielded
               ? STAMPS_NOWHERE
               : calibration_ensure(&usage->timer_facts, setting, surface ? surface->width : 0,
                                    surface ? surface->height : 0);
}

enum gpu_timing timing_choose_for_gpu(enum timer_kind setting) {
    struct usage *usage = usage_of_state();
    if (!usage) {
        return GPU_TIMING_NONE;
    }
    if (find_trust(usage, setting) >= STAMPS_BETWEEN_PASSES) {
        return GPU_TIMING_QUERIES;
    }
    return gl_current->quirks.finish_is_free ? GPU_TIMING_FREE_WAIT : GPU_TIMING_COSTLY_WAIT;
}

void timing_set_calls(bool are_timed) {
    static bool were_timed;
    if (were_timed != are_timed) {
        slow_path_change(were_timed, are_timed);
        call_clock_change(were_timed, are_timed);
        were_timed = are_timed;
    }
}

static void plan_gpu_clock(struct usage *usage, const struct frame_plan *plan) {
    enum stamp_trust trust = find_trust(usage, plan->timer);
    bool wants_spans = plan->stamps_draw_spans && trust == STAMPS_ANYWHERE;
    struct gpu_plan gpu_plan = {
        .method = wants_spans ? GPU_BY_QUERIES : plan->gpu_method,
        .wants_scopes = plan->times_gpu_scopes && !wants_spans,
        .wants_spans = wants_spans,
        .needs_time = plan->needs_gpu_time,
        .is_thrifty = plan->is_thrifty,
        .is_between_passes = plan->gpu_method == GPU_BY_QUERIES && trust == STAMPS_BETWEEN_PASSES,
        .filler_draw_ms = usage->timer_facts.calibration.test_draw_ms,
        .frame_ms = plan->usual_frame_ms,
    };
    gpu_clock_plan(&usage->gpu_clock, gpu_plan);
}

void timing_begin_frame(const struct frame_plan *plan) {
    struct usage *usage = usage_of_state();
    if (usage && plan->counts_statistics) {
        usage->statistics.is_planned = true;
    }
    if (usage && (plan->gpu_method != GPU_UNTIMED || plan->stamps_draw_spans)) {
        plan_gpu_clock(usage, plan);
    }
    if (plan->times_each_function) {
        call_clock_itemize();
    }
}

void timing_take_own_work(void) {
    struct usage *usage = usage_of_state();
    if (usage) {
        gpu_clock_take_fillers(&usage->gpu_clock);
        sampled_draws_collect();
    }
}

static void collect_gpu(struct usage *usage, const struct report_request *request,
                        struct frame_report *report) {
    /* The draws of other contexts are not timed. */
    bool is_whole = usage->draws >= report->tally.counts[TALLY_DRAWS];
    statistics_end_frame(&usage->statistics, is_whole, request->serial);
    if (request->waits_for_gpu) {
        gpu_clock_before_wait(&usage->gpu_clock);
    }
    gpu_clock_end_frame(&usage->gpu_clock, is_whole, request->serial);
    if (request->waits_for_gpu && !gl_hazards(GL_HAZARDS_OF_WAITING)) {
        timer_wait_for_gpu(DISTURBED_BY_TIMING);
    }
    timing_take_own_work();
    for (struct frame_statistics ready; statistics_take_ready(&usage->statistics, &ready);) {
        report->statistics[report->statistics_count++] = ready;
    }
    for (const struct gpu_scopes *scopes;
         (scopes = gpu_clock_take_ready(&usage->gpu_clock, request->serial));) {
        report->gpu_times[report->gpu_time_count++] = scopes;
    }
    report->backlog = gpu_clock_frames_behind(&usage->gpu_clock, request->serial);
    timer_note_backlog(report->backlog);
}

void timing_collect(const struct report_request *request, struct frame_report *report) {
    struct usage *usage = usage_of_state();
    report->gpu_time_count = 0;
    report->statistics_count = 0;
    report->backlog = 0;
    if (usage) {
        collect_gpu(usage, request, report);
    }
    if (request->lists_functions) {
        call_clock_list_functions(&report->functions);
    }
}

void timing_leave_context(void) {
    struct usage *usage = usage_of_state();
    if (usage) {
        statistics_drop(&usage->statistics);
    }
}

void timing_abandon_frame(void) {
    struct usage *usage = usage_of_state();
    if (usage) {
        statistics_drop(&usage->statistics);
        usage->statistics.is_planned = false;
        gpu_clock_plan(&usage->gpu_clock, (struct gpu_plan){GPU_UNTIMED});
    }
}
