/* The contexts and surfaces of a frame, as it finds them and as it leaves them. */
#include "frame_debugger/record/recording.h"
#include "gl/queries.h"

#include <string.h>

enum {
    MOST_PLACES = 255 /* as frame_object_id has room for */
};

/* What a replay would spoil for the app, if it is so between two frames. */
static const char *find_hazard(void) {
    if (gl_has(GL_FEATURE_ES3) && gl_get_integer(GL_TRANSFORM_FEEDBACK_ACTIVE)) {
        return "transform feedback stays active from one frame to the next";
    }
    if (gl_current->uses_subroutines) {
        return "it uses shader subroutines, whose choice would not survive a replay";
    }
    if (gl_is_compiling() || gl_current->shape.is_open) {
        return "a display list or a glBegin stays open from one frame to the next";
    }
    if (gl_counting_query_is_open()) {
        return "a query stays open from one frame to the next";
    }
    GLuint program = gl_bound_name(GL_OBJECT_PROGRAM, GL_NONE);
    if (program && gl_program_integer(program, GL_DELETE_STATUS)) {
        return "the program in use has been deleted, and would not survive a replay";
    }
    return NULL;
}

static const char *find_unsupported_context(void) {
    if (!gl_has(GL_FEATURE_BASELINE)) {
        return "its context is older than OpenGL 2.0 or OpenGL ES 2.0";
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

static GLint stack_depth(GLenum query) {
    return gl_has(GL_FEATURE_FIXED_FUNCTION) ? gl_get_integer(query) : 0;
}

static void find_owners(struct frame_place *place) {
    for (size_t i = place->number + 1; i-- > 0;) {
        struct frame_place *earlier = recording->frame->places.items[i];
        place->of_context = earlier->context == place->context ? earlier : place->of_context;
        place->of_surface = earlier->surface == place->surface ? earlier : place->of_surface;
        place->of_share_group =
            earlier->share_group == place->share_group ? earlier : place->of_share_group;
    }
}

static struct frame_place *add_place(const void *surface, const struct window_shape *window) {
    struct frame *frame = recording->frame;
    const char *unsupported = find_unsupported_context();
    if (unsupported || frame->places.count == MOST_PLACES) {
        recorder_abandon("%s",
                         unsupported ? unsupported : "it uses too many contexts and surfaces");
    }
    struct frame_place *place = recording_alloc(sizeof *place);
    struct frame_place **slot = place ? ARRAY_PUSH(&frame->places) : NULL;
    if (!slot) {
        recording_out_of_memory();
        return NULL;
    }
    *slot = place;
    *place = (struct frame_place){gl_current_binding,      gl_current,
                                  gl_current->share_group, surface,
                                  frame->places.count - 1, .window = *window};
    find_owners(place);
    recording->place = place;
    if (place->of_context == place) {
        struct gl_guard guard = gl_guard_begin();
        place->attribute_depth = stack_depth(GL_ATTRIB_STACK_DEPTH);
        place->client_attribute_depth = stack_depth(GL_CLIENT_ATTRIB_STACK_DEPTH);
        save_context(&place->state_before);
        recording_save_writable_bindings();
        gl_guard_end(guard);
    }
    return recording ? place : NULL;
}

static void replay_switch(const void *data) {
    frame_go_to(*(const struct frame_place *const *)data);
}

void recording_enter_place(const void *surface, const struct window_shape *window) {
    struct frame_place *place = NULL;
    ARRAY_FOR_EACH (known, &recording->frame->places) {
        if (memcmp(&(*known)->binding, &gl_current_binding, sizeof gl_current_binding) == 0) {
            place = *known;
        }
    }
    place = place ? place : add_place(surface, window);
    if (place) {
        recording->place = place;
        record_call(replay_switch, &place, sizeof(struct frame_place *));
    }
}

static void save_object_after(struct frame_object *entry) {
    struct error error;
    bool saved =
        !entry->before.has_state || version_save_state(&entry->after, entry->object, &error);
    if (saved && entry->before.has_contents &&
        recording_spend(version_contents_bytes(entry->object))) {
        saved = version_save_contents(&entry->after, entry->object, &error);
    }
    if (!saved) {
        recorder_abandon("%s", error.text);
    }
}

static void save_place_after(struct frame *frame, struct frame_place *place) {
    struct error error;
    if (place->of_context == place &&
        (place->attribute_depth != stack_depth(GL_ATTRIB_STACK_DEPTH) ||
         place->client_attribute_depth != stack_depth(GL_CLIENT_ATTRIB_STACK_DEPTH))) {
        recorder_abandon("it pushes attributes that it does not pop");
    } else if (place->of_context == place) {
        save_context(&place->state_after);
    }
    for (size_t i = 0; recording && i < frame->objects.count; i++) {
        if (frame->objects.items[i]->place == place) {
            save_object_after(frame->objects.items[i]);
        }
    }
    if (recording && place->window_before.color.data &&
        !window_version_save(&place->window_after, &place->window, &error)) {
        recorder_abandon("%s", error.text);
    }
}

void recording_save_places_after(const struct window_shape *window) {
    struct frame *frame = recording->frame;
    const struct frame_place *last = recording->place;
    if (!last) {
        recorder_abandon("it is presented with no context current");
        return;
    }
    frame->last_place = last;
    struct gl_binding home = last->binding;
    if (window->width != last->of_surface->window.width ||
        window->height != last->of_surface->window.height) {
        recorder_abandon("the window changed size");
    }
    struct gl_guard guard = gl_guard_begin();
    recording_save_window();
    gl_guard_end(guard);
    recording_settle_mapped_reads();
    for (size_t i = 0; recording && i < frame->places.count; i++) {
        if (!frame_go_to(frame->places.items[i])) {
            recorder_abandon("one of its contexts has moved to another thread");
            break;
        }
        guard = gl_guard_begin();
        save_place_after(frame, frame->places.items[i]);
        gl_guard_end(guard);
    }
    frame_go_to_binding(&home);
}
