/* Starting, abandoning and finishing a capture. */
#include "base/log.h"
#include "base/own_time.h"
#include "frame_debugger/gl/capture/state.h"
#include "gl/context.h"
#include "gl/hazards.h"
#include "gl/names.h"

#include <stdlib.h>

THREAD_LOCAL struct capture *current_capture;

/* Outlives `current_capture`, to hold the memory and the reason until the frame ends. */
static struct attempt {
    struct capture capture;
    bool is_abandoned;
    struct error failure;
    struct capture_suspect suspect;
    size_t bytes_before_call;
} * attempt;

/* Deferred deletes must take effect at once, but GL allows none between glBegin and glEnd. */
static void release_if_possible(void) {
    struct frame *frame = attempt->capture.frame;
    if (!frame || frame->bindings.count == 0 || (gl_current && gl_current->legacy_draw.is_open)) {
        return;
    }
    struct own_span span = own_time_begin(DISTURBED_BY_CAPTURE);
    if (attempt->capture.is_on_worker) {
        frame_release_objects_here(frame);
    } else {
        frame_release_objects(frame);
    }
    own_time_end(span);
}

static struct capture_suspect find_suspect(void) {
    const struct frame_binding *binding = current_capture->binding;
    if (current_capture->is_on_worker) {
        return (struct capture_suspect){gl_current->number, true};
    }
    if (binding && frame_has_stand_in(binding)) {
        return (struct capture_suspect){binding->app_context, true};
    }
    return (struct capture_suspect){current_capture->last_worker, false};
}

void capture_abandon(const char *reason, ...) {
    if (!current_capture) {
        return;
    }
    va_list arguments;
    va_start(arguments, reason);
    text_vformat(attempt->failure.text, sizeof attempt->failure.text, reason, arguments);
    va_end(arguments);
    log_debug(LOG_APP, "the capture is abandoned after %zu calls, because %s",
              attempt->capture.frame ? attempt->capture.frame->calls.count : 0,
              attempt->failure.text);
    attempt->is_abandoned = true;
    attempt->suspect = find_suspect();
    current_capture = NULL;
    release_if_possible();
}

void capture_abandon_unless_rejected(const char *reason, ...) {
    if (!current_capture) {
        return;
    }
    va_list arguments;
    va_start(arguments, reason);
    current_capture->has_pending_refusal = true;
    text_vformat(current_capture->pending_refusal.text,
                 sizeof current_capture->pending_refusal.text, reason, arguments);
    va_end(arguments);
}

void capture_refuse(void) {
    if (current_capture) {
        capture_abandon("it calls %s, which vhud cannot replay",
                        gl_commands[current_capture->command].name);
    }
}

void capture_out_of_memory(void) {
    capture_abandon("vhud ran out of memory");
}

static bool fits_budget(size_t bytes) {
    if (!current_capture) {
        return false;
    }
    const struct frame *frame = current_capture->frame;
    size_t spent = current_capture->snapshot_bytes + frame->arena.total_bytes +
                   frame->calls.count * sizeof(struct frame_call) +
                   frame->base.summary.events.count * sizeof(struct frame_event);
    if (spent > current_capture->budget_bytes || bytes > current_capture->budget_bytes - spent) {
        capture_abandon("it needs more than the %zu MiB that the setting freeze_budget_mib allows",
                        current_capture->budget_bytes >> 20);
        return false;
    }
    return true;
}

bool capture_charge_budget(size_t snapshot_bytes) {
    if (!fits_budget(snapshot_bytes)) {
        return false;
    }
    current_capture->snapshot_bytes += snapshot_bytes;
    return true;
}

void *capture_alloc(size_t size) {
    if (!fits_budget(size)) {
        return NULL;
    }
    void *memory = arena_alloc(&current_capture->frame->arena, size);
    if (!memory) {
        capture_out_of_memory();
    }
    return memory;
}

void capture_start(capture_surface_getter *get_surface, size_t budget_bytes) {
    attempt = calloc(1, sizeof *attempt);
    struct frame *frame = attempt ? calloc(1, sizeof *frame) : NULL;
    if (!frame) {
        free(attempt);
        attempt = NULL;
        return;
    }
    attempt->capture =
        (struct capture){frame, .get_surface = get_surface, .budget_bytes = budget_bytes};
}

/* Makes it this thread's `current_capture`, unless it has been given up. */
static void resume(bool is_worker, const char *spoiled_by) {
    if (!attempt) {
        return;
    }
    attempt->capture.is_on_worker = is_worker;
    attempt->bytes_before_call = attempt->capture.snapshot_bytes;
    if (attempt->is_abandoned) {
        release_if_possible();
        return;
    }
    current_capture = &attempt->capture;
    if (spoiled_by) {
        capture_abandon("%s", spoiled_by);
    }
}

bool capture_admit_worker(struct error *why_not) {
    const char *obstacle = capture_find_obstacle();
    if (!obstacle) {
        resume(true, NULL);
    }
    if (current_capture && !capture_add_binding() && current_capture) {
        obstacle = "the driver would not make a context like its own";
    }
    current_capture = NULL;
    return !obstacle || FAIL(why_not, "%s", obstacle);
}

void capture_enter(bool is_worker, const char *spoiled_by) {
    resume(is_worker, spoiled_by);
    if (current_capture) {
        current_capture->last_worker =
            is_worker ? gl_current->number : current_capture->last_worker;
        capture_enter_binding();
    }
}

/*
 * A worker may make no further call before the frame ends, so its work is completed after each.
 * Otherwise it could land in the middle of a replay. And no thread may be left waiting for a fence
 * that needs another's turn to be flushed.
 */
static void settle(enum gl_id id) {
    enum gl_class kind = gl_commands[id].kind;
    bool has_worked = (kind != GL_CLASS_GETTER && kind != GL_CLASS_STATE) ||
                      attempt->bytes_before_call != attempt->capture.snapshot_bytes;
    bool must_finish = current_capture->is_on_worker && has_worked;
    if ((must_finish || id == GL_ID_FenceSync) &&
        !gl_hazards(GL_HAZARDS_OF_ANY_CALL | GL_HAZARDS_OF_WAITING)) {
        (must_finish ? gl_Finish : gl_Flush)();
    }
}

void capture_leave(enum gl_id id) {
    if (current_capture) {
        settle(id);
    } else if (attempt) {
        release_if_possible();
    }
    current_capture = NULL;
}

void capture_note_foreign_call(enum gl_id id) {
    if (attempt && capture_may_write_image(id)) {
        capture_add_foreign_call(&attempt->capture, id);
    }
}

void capture_note_sparing(unsigned sparing) {
    struct frame *frame = attempt && !attempt->is_abandoned ? attempt->capture.frame : NULL;
    for (size_t i = frame ? frame->base.summary.events.count : 0; i-- > 0;) {
        struct frame_event *event = &frame->base.summary.events.items[i];
        if (event->context == gl_current->number) {
            event->sparing |= sparing;
            return;
        }
    }
}

bool capture_is_empty(void) {
    return attempt && !attempt->is_abandoned && !attempt->capture.last_worker &&
           attempt->capture.frame->base.summary.events.count == 0;
}

/* A call that is being compiled into a list changes nothing yet. */
gl_function capture_intercept(enum gl_id id) {
    if (!current_capture || !current_capture->binding) {
        return NULL;
    }
    if (gl_is_compiling()) {
        current_capture->has_missed_calls = true;
        return NULL;
    }
    if (current_capture->has_missed_calls && !gl_current->legacy_draw.is_open) {
        /* Or the errors of the calls that were missed would be blamed on this one. */
        gl_guard_peek_error();
        current_capture->has_missed_calls = false;
    }
    current_capture->command = id;
    current_capture->has_call_failed = false;
    current_capture->has_pending_refusal = false;
    gl_current->errors_before_call = gl_current->errors_peeked;
    if (gl_commands[id].kind == GL_CLASS_UNSUPPORTED) {
        capture_refuse();
        return NULL;
    }
    return capture_function(id);
}

void capture_end_legacy_draw(const struct gl_legacy_draw *legacy) {
    if (current_capture) {
        capture_store_legacy_draw(legacy);
    }
}

struct captured_frame *capture_finish(const char *spoiled_by, struct capture_suspect *suspect,
                                      struct error *error) {
    *suspect = (struct capture_suspect){0};
    if (!attempt) {
        error_format(error, "vhud ran out of memory");
        return NULL;
    }
    struct frame *frame = attempt->capture.frame;
    struct own_span span = own_time_begin(DISTURBED_BY_CAPTURE);
    resume(false, spoiled_by);
    if (current_capture) {
        capture_save_final_state();
    }
    if (!current_capture) {
        *error = attempt->failure;
        *suspect = attempt->suspect;
        frame_destroy(frame);
        frame = NULL;
    }
    id_map_finish(&attempt->capture.own_names, NULL);
    id_map_finish(&attempt->capture.called_lists, NULL);
    id_map_finish(&attempt->capture.mapped_reads_by_range, NULL);
    id_map_finish(&attempt->capture.origins_by_trace, NULL);
    ARRAY_FINISH(&attempt->capture.mapped_reads);
    ARRAY_FINISH(&attempt->capture.foreign_writes);
    free(attempt);
    attempt = NULL;
    current_capture = NULL;
    own_time_end(span);
    return frame ? &frame->base : NULL;
}

void capture_discard(const char *reason) {
    capture_finish(reason, &(struct capture_suspect){0}, &(struct error){0});
}
