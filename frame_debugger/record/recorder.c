/* Starting, abandoning and finishing a recording. */
#include "frame_debugger/record/recording.h"
#include "gl/context.h"
#include "gl/names.h"

#include <stdlib.h>

THREAD_LOCAL struct recording *recording;

/* Outlives `recording`, to hold the memory and the reason until the frame ends. */
static THREAD_LOCAL struct attempt {
    struct recording recording;
    struct error failure;
} * attempt;

/* At once, since deferred deletes must take effect. Between glBegin and glEnd that cannot be. */
static void release_if_possible(void) {
    struct frame *frame = attempt->recording.frame;
    if (frame && frame->places.count > 0 && !(gl_current && gl_current->shape.is_open)) {
        frame_release_objects(frame);
    }
}

void recorder_abandon(const char *reason, ...) {
    if (!recording) {
        return;
    }
    va_list arguments;
    va_start(arguments, reason);
    text_vformat(attempt->failure.text, sizeof attempt->failure.text, reason, arguments);
    va_end(arguments);
    recording = NULL;
    release_if_possible();
}

void recording_abandon_unless_rejected(const char *reason, ...) {
    if (!recording) {
        return;
    }
    va_list arguments;
    va_start(arguments, reason);
    text_vformat(recording->doubt.text, sizeof recording->doubt.text, reason, arguments);
    va_end(arguments);
}

void record_refuse(void) {
    if (recording) {
        recorder_abandon("it calls %s, which vhud cannot replay",
                         gl_commands[recording->command].name);
    }
}

void recording_out_of_memory(void) {
    recorder_abandon("vhud ran out of memory");
}

static bool can_afford(size_t bytes) {
    if (!recording) {
        return false;
    }
    const struct frame *frame = recording->frame;
    size_t spent = recording->snapshot_bytes + frame->arena.total_bytes +
                   frame->calls.count * sizeof(struct frame_call) +
                   frame->summary.events.count * sizeof(struct frame_event);
    if (spent > recording->budget_bytes || bytes > recording->budget_bytes - spent) {
        recorder_abandon("it needs more than the %zu MiB that the setting freeze_budget_mib allows",
                         recording->budget_bytes >> 20);
        return false;
    }
    return true;
}

bool recording_spend(size_t snapshot_bytes) {
    if (!can_afford(snapshot_bytes)) {
        return false;
    }
    recording->snapshot_bytes += snapshot_bytes;
    return true;
}

void *recording_alloc(size_t size) {
    if (!can_afford(size)) {
        return NULL;
    }
    void *memory = arena_alloc(&recording->frame->arena, size);
    if (!memory) {
        recording_out_of_memory();
    }
    return memory;
}

void recorder_start(const void *surface, const struct window_shape *window, size_t budget_bytes) {
    attempt = calloc(1, sizeof *attempt);
    if (!attempt) {
        return;
    }
    recording = &attempt->recording;
    recording->budget_bytes = budget_bytes;
    recording->frame = calloc(1, sizeof *recording->frame);
    if (!recording->frame) {
        recording_out_of_memory();
    }
    recorder_switch(surface, window);
}

void recorder_switch(const void *surface, const struct window_shape *window) {
    if (recording) {
        recording->place = NULL;
        recording->target_is_known = false;
    }
    if (recording && gl_current) {
        recording_enter_place(surface, window);
    }
}

bool recorder_is_empty(void) {
    return recording && recording->frame->summary.events.count == 0;
}

/* A call that is being compiled into a list changes nothing yet. */
gl_function recorder_intercept(enum gl_id id) {
    if (!recording || !recording->place) {
        return NULL;
    }
    if (gl_is_compiling()) {
        recording->has_missed_calls = true;
        return NULL;
    }
    if (recording->has_missed_calls && !gl_current->shape.is_open) {
        /* So that their errors are not laid at this call's door. */
        gl_guard_peek_error();
        recording->has_missed_calls = false;
    }
    recording->command = id;
    recording->has_call_failed = false;
    recording->doubt.text[0] = '\0';
    gl_current->errors_before_call = gl_current->errors_peeked;
    if (gl_commands[id].kind == GL_CLASS_UNSUPPORTED) {
        record_refuse();
        return NULL;
    }
    return record_function(id);
}

void recorder_end_shape(const struct gl_shape *shape) {
    if (recording) {
        recording_end_shape(shape);
    } else if (attempt) {
        release_if_possible();
    }
}

struct frame *recorder_finish(const struct window_shape *window, struct error *error) {
    if (!attempt) {
        error_format(error, "vhud ran out of memory");
        return NULL;
    }
    struct frame *frame = attempt->recording.frame;
    if (recording) {
        recording_save_places_after(window);
    }
    if (!recording) {
        *error = attempt->failure;
        if (frame) {
            frame_destroy(frame);
        }
        frame = NULL;
    }
    id_map_finish(&attempt->recording.own_names, NULL);
    id_map_finish(&attempt->recording.called_lists, NULL);
    id_map_finish(&attempt->recording.mapped_reads_by_range, NULL);
    ARRAY_FINISH(&attempt->recording.mapped_reads);
    ARRAY_FINISH(&attempt->recording.groups);
    free(attempt);
    attempt = NULL;
    recording = NULL;
    return frame;
}
