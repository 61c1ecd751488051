/* Starting, abandoning and finishing a capture. */
#include "base/log.h"
#include "frame_debugger/gl/capture/state.h"
#include "gl/context.h"
#include "gl/names.h"

#include <stdlib.h>

THREAD_LOCAL struct capture *current_capture;

/* Outlives `current_capture`, to hold the memory and the reason until the frame ends. */
static THREAD_LOCAL struct attempt {
    struct capture capture;
    struct error failure;
} * attempt;

/* Deferred deletes must take effect at once, but GL allows none between glBegin and glEnd. */
static void release_if_possible(void) {
    struct frame *frame = attempt->capture.frame;
    if (frame && frame->bindings.count > 0 && !(gl_current && gl_current->legacy_draw.is_open)) {
        frame_release_objects(frame);
    }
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

void capture_start(const void *surface, const struct window_config *window, size_t budget_bytes) {
    attempt = calloc(1, sizeof *attempt);
    if (!attempt) {
        return;
    }
    current_capture = &attempt->capture;
    current_capture->budget_bytes = budget_bytes;
    current_capture->frame = calloc(1, sizeof *current_capture->frame);
    if (!current_capture->frame) {
        capture_out_of_memory();
    }
    capture_switch(surface, window);
}

void capture_switch(const void *surface, const struct window_config *window) {
    if (current_capture) {
        current_capture->binding = NULL;
        current_capture->target_is_known = false;
    }
    if (current_capture && gl_current) {
        capture_enter_binding(surface, window);
    }
}

bool capture_is_empty(void) {
    return current_capture && current_capture->frame->base.summary.events.count == 0;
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
    } else if (attempt) {
        release_if_possible();
    }
}

struct captured_frame *capture_finish(const struct window_config *window, struct error *error) {
    if (!attempt) {
        error_format(error, "vhud ran out of memory");
        return NULL;
    }
    struct frame *frame = attempt->capture.frame;
    if (current_capture) {
        capture_save_final_state(window);
    }
    if (!current_capture) {
        *error = attempt->failure;
        if (frame) {
            frame_destroy(frame);
        }
        frame = NULL;
    }
    id_map_finish(&attempt->capture.own_names, NULL);
    id_map_finish(&attempt->capture.called_lists, NULL);
    id_map_finish(&attempt->capture.mapped_reads_by_range, NULL);
    ARRAY_FINISH(&attempt->capture.mapped_reads);
    ARRAY_FINISH(&attempt->capture.groups);
    free(attempt);
    attempt = NULL;
    current_capture = NULL;
    return frame ? &frame->base : NULL;
}
