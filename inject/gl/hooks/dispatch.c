#include "inject/gl/hooks/dispatch.h"

#include "base/guest.h"
#include "base/own_time.h"
#include "frame_debugger/gl/capture/capture.h"
#include "frame_debugger/gl/capture/cost.h"
#include "gl/hazards.h"
#include "gl/lists.h"
#include "gl/names.h"
#include "gl/rebinding.h"
#include "inject/gl/capture_request.h"
#include "inject/gl/damage.h"
#include "inject/gl/error_check.h"
#include "inject/gl/hooks/first_draws.h"
#include "inject/gl/hooks/frame_end.h"
#include "inject/gl/hooks/repeats.h"
#include "inject/gl/sparing.h"
#include "inject/process/quitting.h"
#include "profiler/gl/audit/audit.h"
#include "profiler/gl/experiments/override.h"
#include "profiler/gl/experiments/picture.h"
#include "profiler/gl/sampling/sampled_draws.h"
#include "profiler/gl/usage/usage.h"
#include "profiler/hitch/slow_calls.h"

#include <stdlib.h>

gl_function_table dispatch_table;
THREAD_LOCAL enum gl_id dispatch_slow_id;

_Atomic GLuint first_draws_unused[FIRST_DRAWS_SLOTS];
THREAD_LOCAL GLuint first_draws_program;

/* From glBegin to glEnd, or over a display list, under an experiment. */
static THREAD_LOCAL struct override *legacy_override;
static THREAD_LOCAL bool is_in_sampled_draw;

static bool may_touch_pixels(enum gl_id id) {
    enum gl_class kind = gl_commands[id].kind;
    return kind != GL_CLASS_GETTER && kind != GL_CLASS_STATE && kind != GL_CLASS_ONCE;
}

static void watch_call(enum gl_id id) {
    if (gl_surface_current && may_touch_pixels(id)) {
        damage_repair(gl_surface_current);
    }
    quitting_pause_thread();
}

void dispatch_before_unknown(const char *name) {
    tally_register_thread();
    /* It may do anything that a draw does. */
    if (dispatch_begin_onward(GL_ID_DrawArrays)) {
        capture_abandon("it calls %s, which is newer than this build of vhud", name);
        capture_request_end_call(GL_ID_DrawArrays);
    }
}

/* A frame that is captured is not sampled. */
static gl_function intercept(enum gl_id id) {
    if (!slow_path_is_on()) {
        return NULL;
    }
    gl_function recording = repeats_intercept(id);
    gl_function capturing = capture_intercept(id);
    return capturing ? capturing : recording;
}

gl_function dispatch_onward(enum gl_id id) {
    gl_function watching = intercept(id);
    return watching ? watching : gl_forward_function(id);
}

bool dispatch_begin_onward(enum gl_id id) {
    if (!slow_path_is_on()) {
        return false;
    }
    watch_call(id);
    bool is_captured = capture_request_begin_call(id);
    gl_rebinding_run_if_due();
    return is_captured;
}

static gl_function find_function(enum gl_id id) {
    if (gl_commands[id].kind == GL_CLASS_UNSUPPORTED) {
        gl_hazards_note_unsupported(id);
    }
    gl_function watching = intercept(id);
    gl_function own = dispatch_draw_function(id);
    own = own ? own : frame_end_function(id);
    if (watching && !own) {
        return watching;
    }
    gl_function function = own ? own : gl_forward_function(id);
    /* A function that is missing now may come with a library that the app loads later. */
    if (own || gl_function_table_get(gl_driver_table, id)) {
        dispatch_table[id] = function;
    }
    return function;
}

/* Timing alone takes no stack and no floating point, and would itself be timed as the app's. */
void dispatch_run(void (*run)(void *call), void *call) {
    capture_cost_begin_way();
    if (slow_path_users == call_clock_users + slow_path_light_users &&
        gl_function_table_get(dispatch_table, dispatch_slow_id)) {
        run(call);
    } else {
        guest_run(run, call);
    }
    capture_cost_end_way();
}

struct dispatched dispatch_enter(void) {
    enum gl_id id = dispatch_slow_id;
    /* An app whose context vhud did not see made has its calls counted too. */
    tally_register_thread();
    /* A call that may end the frame must not do so while other threads wait for it. */
    bool is_captured = false;
    if (!frame_end_function(id)) {
        is_captured = dispatch_begin_onward(id);
    } else if (slow_path_is_on()) {
        watch_call(id);
    }
    struct dispatched call = {find_function(id), id, call_clock_is_on(),
                              .is_captured = is_captured};
    call.is_checked = error_check_before_call();
    capture_cost_end_way();
    if (call.is_timed) {
        call.timed = call_clock_start();
    }
    return call;
}

void dispatch_leave(const struct dispatched *call) {
    if (call->is_timed) {
        call_clock_stop(call->timed, call->id);
    }
    capture_cost_begin_way();
    if (call->is_checked) {
        error_check_after_call(call->id);
    }
    if (call->is_captured) {
        capture_request_end_call(call->id);
    }
}

/* NULL where the draw goes to no surface that presents, and so is made for another's frame. */
static struct sampler *own_sampler(void) {
    struct gl_surface *surface = gl_surface_current;
    return surface && surface->base.number ? &surface->base.sampler : NULL;
}

static bool is_sampled(void) {
    const struct sampler *sampler = own_sampler();
    if (sampler ? sampler_is_idle(sampler) : !sampled_frame_has_adopter()) {
        return false;
    }
    const struct usage *usage = usage_current();
    return usage && usage->draws >= usage->next_sampled_draw &&
           !capture_request_is_on_this_thread();
}

/* Returns whether the draw may have to be repeated. */
static bool begin_sampled_draw(const struct repeated_draw *draw) {
    struct sampler *sampler = own_sampler();
    return sampled_draws_begin(sampler ? &sampler->frame : NULL, draw);
}

/* These three may compile shaders, and compute in floating point. */
static void run_sampled_draw(void *draw) {
    struct repeated_draw repeated = sampled_draws_repeat(draw);
    begin_sampled_draw(&repeated);
    gl_draw_issue(draw);
    sampled_draws_end(&repeated, NULL);
}

static void begin_sampled_legacy_draw(void *draw) {
    if (begin_sampled_draw(NULL)) {
        repeats_start_recording(draw);
    }
}

static void end_sampled_legacy_draw(void *data) {
    const struct gl_legacy_draw *legacy_draw = data;
    struct repeated_draw draw;
    const char *why_not;
    bool is_recorded = repeats_stop_recording(&draw, &why_not);
    draw.triangles = legacy_draw->triangles;
    sampled_draws_end(is_recorded && !why_not ? &draw : NULL, why_not);
    repeats_forget();
    is_in_sampled_draw = false;
}

/* An experiment's own calls would be stored in the list too. */
static void compile_draw(const struct gl_draw *draw, struct gl_draw_size size) {
    gl_list_add_draw(size.primitives.triangles);
    if (gl_is_executing()) {
        usage_add_draw(draw->call, size);
    }
    gl_draw_issue(draw);
}

/* Returns the mask for this draw. A capture keeps the choice, so that a replay can repeat it. */
static unsigned spare(unsigned experiment_mask, enum sparing sparing) {
    static const unsigned marks[] = {
        [SPARE_BACKGROUND] = ALTER_NO_BACKGROUND, [SPARE_DRAW] = ALTER_NOTHING};
    if (!experiments_alter_draws(experiment_mask)) {
        return experiment_mask;
    }
    if (slow_path_is_on()) {
        capture_request_note_sparing(marks[sparing]);
    }
    return experiment_mask | marks[sparing];
}

static bool needs_judging(unsigned experiment_mask) {
    return pixel_flow_is_on() || experiments_alter_draws(experiment_mask);
}

void dispatch_after_clear(GLuint framebuffer, GLbitfield mask, GLint index) {
    bool is_transient = pixel_flow_clear(sparing_window(), framebuffer, mask, index);
    unsigned experiment_mask = capture_experiments();
    if (!is_transient && usage_of_state()) {
        experiment_mask = spare(experiment_mask, SPARE_BACKGROUND);
    }
    capture_request_note_pixels();
    usage_after_clear_or_blit(framebuffer);
    if (usage_of_state()) {
        picture_after_clear(experiment_mask, usage_resolve_framebuffer(framebuffer),
                            mask & GL_COLOR_BUFFER_BIT);
    }
}

static void run_draw(void *data) {
    const struct gl_draw *draw = data;
    struct gl_draw_size size = usage_measure_draw(draw);
    if (gl_is_compiling()) {
        compile_draw(draw, size);
        return;
    }
    bool is_watched = slow_path_is_on();
    if (is_watched) {
        capture_add_draw(draw);
    }
    unsigned experiment_mask = capture_experiments();
    if (needs_judging(experiment_mask)) {
        experiment_mask =
            spare(experiment_mask, pixel_flow_add_draw(sparing_window(), draw, experiment_mask));
    }
    bool is_for_sampler = is_sampled();
    bool is_audited = is_watched && audit_is_on;
    /* Where it can be, so that a worker's draw belongs to the frame in which it was issued. */
    bool is_counted_first = !is_audited && !is_for_sampler && !override_is_needed(experiment_mask);
    if (is_counted_first) {
        usage_add_draw(draw->call, size);
    }
    if (override_is_needed(experiment_mask)) {
        override_draw(experiment_mask, draw);
    } else if (is_for_sampler) {
        guest_run(run_sampled_draw, data);
    } else {
        gl_draw_issue(draw);
    }
    if (is_watched) {
        capture_end_draw();
    }
    if (is_audited) {
        struct own_span span = own_time_begin(DISTURBED_BY_AUDIT);
        audit_draw(draw);
        own_time_end(span);
    }
    if (!is_counted_first) {
        usage_add_draw(draw->call, size);
    }
}

static void before_legacy_draw(void *data) {
    const struct gl_legacy_draw *draw = data;
    if (draw->touches & GL_LIST_TOUCHES_COPIES) {
        pixel_flow_call_copying_list(sparing_window());
    }
    if (!draw->starts || gl_is_compiling()) {
        return;
    }
    if (slow_path_is_on()) {
        capture_start_legacy_draw(draw);
    }
    /* The driver has yet to see glBegin, so vhud may still call it. */
    struct gl_context *context = gl_current;
    bool is_open = context && context->legacy_draw.is_open;
    if (is_open) {
        context->legacy_draw.is_open = false;
    }
    unsigned experiment_mask = capture_experiments();
    if (needs_judging(experiment_mask)) {
        experiment_mask = spare(
            experiment_mask, pixel_flow_add_legacy_draw(sparing_window(), draw, experiment_mask));
    }
    if (override_is_needed(experiment_mask) && !legacy_override &&
        (legacy_override = malloc(sizeof *legacy_override))) {
        override_begin_legacy_draw(legacy_override, experiment_mask, draw);
        override_count_live(legacy_override);
    }
    is_in_sampled_draw = !legacy_override && is_sampled();
    if (is_in_sampled_draw) {
        guest_run(begin_sampled_legacy_draw, data);
    }
    if (is_open) {
        context->legacy_draw.is_open = true;
    }
}

static void after_legacy_draw(void *data) {
    const struct gl_legacy_draw *draw = data;
    if (draw->touches & GL_LIST_TOUCHES_COPIES) {
        usage_note_target_change();
    }
    if (!draw->ends) {
        return;
    }
    usage_add_legacy_draw(draw);
    if (legacy_override) {
        override_end(legacy_override);
        free(legacy_override);
        legacy_override = NULL;
    }
    if (is_in_sampled_draw) {
        guest_run(end_sampled_legacy_draw, data);
    }
    if (slow_path_is_on()) {
        capture_end_legacy_draw(draw);
    }
}

/* Altering a draw may compile shaders, and computes in floating point. */
static ALWAYS_INLINE void run_around_draw(void (*run)(void *data), const void *data, bool is_edge) {
    if (is_edge && override_is_needed(capture_experiments())) {
        guest_run(run, (void *)data);
    } else {
        run((void *)data);
    }
}

void dispatch_draw(const struct gl_draw *draw) {
    struct slow_call slow = {0};
    if (first_draws_program) {
        first_draws_note_draw();
        slow = slow_call_begin();
    }
    run_around_draw(run_draw, draw, true);
    if (slow.began_ns) {
        slow_call_end(slow, ACTIVITY_COMPILE, gl_commands[draw->call].name);
    }
}

void dispatch_before_legacy_draw(const struct gl_legacy_draw *draw) {
    run_around_draw(before_legacy_draw, draw, draw->starts);
}

void dispatch_after_legacy_draw(const struct gl_legacy_draw *draw) {
    run_around_draw(after_legacy_draw, draw, draw->ends);
}
