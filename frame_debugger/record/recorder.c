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

void recorder_abandon(const char *reason, ...) {
    if (!recording) {
        return;
    }
    va_list arguments;
    va_start(arguments, reason);
    text_vformat(attempt->failure.text, sizeof attempt->failure.text, reason, arguments);
    va_end(arguments);
    struct frame *frame = recording->frame;
    recording = NULL;
    if (frame && frame->context_before.count > 0) {
        struct gl_guard guard = gl_guard_begin();
        frame_release_objects(frame);
        gl_guard_end(guard);
    }
}

void recording_out_of_memory(void) {
    recorder_abandon("vhud ran out of memory");
}

static bool can_afford(size_t bytes) {
    if (!recording) {
        return false;
    }
    size_t spent = recording->snapshot_bytes + recording->frame->arena.total_bytes;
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

void record_call(void (*replay)(const void *data), const void *data, size_t size) {
    const void *copy = record_copy(data, (int64_t)size);
    if (!recording) {
        return;
    }
    struct frame_call *call = ARRAY_PUSH(&recording->frame->calls);
    if (call) {
        *call = (struct frame_call){replay, copy};
    } else {
        recording_out_of_memory();
    }
}

static bool is_query_open(GLenum target, enum gl_feature feature) {
    GLint query = 0;
    if (gl_has(feature)) {
        GL_BY_FEATURE(OCCLUSION, GetQueryiv)(target, GL_CURRENT_QUERY, &query);
    }
    return query != 0;
}

/* What a replay would spoil for the app, if it is so between two frames. */
static const char *find_hazard(void) {
    if (gl_has(GL_FEATURE_ES3) && gl_get_integer(GL_TRANSFORM_FEEDBACK_ACTIVE)) {
        return "transform feedback stays active from one frame to the next";
    }
    if (is_query_open(GL_ANY_SAMPLES_PASSED, GL_FEATURE_OCCLUSION) ||
        is_query_open(GL_ANY_SAMPLES_PASSED_CONSERVATIVE, GL_FEATURE_OCCLUSION) ||
        is_query_open(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, GL_FEATURE_ES3) ||
        is_query_open(GL_PRIMITIVES_GENERATED, GL_FEATURE_GEOMETRY)) {
        return "a query stays open from one frame to the next";
    }
    GLuint program = gl_bound_name(GL_OBJECT_PROGRAM, GL_NONE);
    if (program && gl_program_integer(program, GL_DELETE_STATUS)) {
        return "the program in use has been deleted, and would not survive a replay";
    }
    return NULL;
}

static const char *find_unsupported_context(void) {
    if (!gl_current || !gl_current->features.is_es || !gl_has(GL_FEATURE_BASELINE)) {
        return "only OpenGL ES 2.0 to 3.2 can be frozen";
    }
    if (gl_current->reports_no_errors) {
        return "its context was made with KHR_no_error, where a replay is unsafe";
    }
    return NULL;
}

static void save_context(state_set *state) {
    const char *hazard = find_hazard();
    if (hazard) {
        recorder_abandon("%s", hazard);
    } else if (!state_capture(&state_of_context, STATE_ALL, 0, state)) {
        recording_out_of_memory();
    }
}

void recorder_start(const struct window_shape *window, size_t budget_bytes) {
    attempt = calloc(1, sizeof *attempt);
    if (!attempt) {
        return;
    }
    recording = &attempt->recording;
    recording->budget_bytes = budget_bytes;
    recording->frame = calloc(1, sizeof *recording->frame);
    const char *unsupported = find_unsupported_context();
    if (!recording->frame || unsupported) {
        recorder_abandon("%s", unsupported ? unsupported : "vhud ran out of memory");
        return;
    }
    recording->frame->window = *window;
    struct gl_guard guard = gl_guard_begin();
    save_context(&recording->frame->context_before);
    recording_save_writable_bindings();
    gl_guard_end(guard);
}

bool recorder_is_started(void) {
    return attempt != NULL;
}

bool recorder_is_empty(void) {
    return recording && recording->frame->summary.events.count == 0;
}

gl_function recorder_intercept(enum gl_id id) {
    if (!recording) {
        return NULL;
    }
    recording->command = id;
    if (gl_commands[id].kind == GL_CLASS_UNSUPPORTED || gl_commands[id].kind == GL_CLASS_SHAPE) {
        recorder_abandon("it calls %s, which vhud cannot replay", gl_commands[id].name);
        return NULL;
    }
    return record_function(id);
}

static void save_objects_after(struct frame *frame) {
    for (size_t i = 0; recording && i < frame->objects.count; i++) {
        struct frame_object *entry = frame->objects.items[i];
        struct error error;
        bool saved = true;
        if (entry->before.has_state) {
            saved = version_save_state(&entry->after, entry->object, &error);
        }
        if (saved && entry->before.has_contents) {
            if (!recording_spend(version_contents_bytes(entry->object))) {
                return;
            }
            saved = version_save_contents(&entry->after, entry->object, &error);
        }
        if (!saved) {
            recorder_abandon("%s", error.text);
        }
    }
}

static void save_after(struct frame *frame, const struct window_shape *window) {
    struct gl_guard guard = gl_guard_begin();
    if (window->width != frame->window.width || window->height != frame->window.height) {
        recorder_abandon("the window changed size");
    }
    if (recording) {
        save_context(&frame->context_after);
    }
    recording_save_window();
    save_objects_after(frame);
    struct error error;
    if (recording && !window_version_save(&frame->window_after, window, &error)) {
        recorder_abandon("%s", error.text);
    }
    gl_guard_end(guard);
}

struct frame *recorder_finish(const struct window_shape *window, struct error *error) {
    if (!attempt) {
        error_format(error, "vhud ran out of memory");
        return NULL;
    }
    struct frame *frame = attempt->recording.frame;
    if (recording) {
        save_after(frame, window);
    }
    if (!recording) {
        *error = attempt->failure;
        if (frame) {
            frame_destroy(frame);
        }
        frame = NULL;
    }
    id_map_finish(&attempt->recording.own_names, NULL);
    ARRAY_FINISH(&attempt->recording.groups);
    free(attempt);
    attempt = NULL;
    recording = NULL;
    return frame;
}
