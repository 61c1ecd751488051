/* The contexts and surfaces of a frame, as it finds them and as it leaves them. */
#include "frame_debugger/gl/capture/state.h"
#include "gl/hazards.h"

#include <string.h>

enum {
    MAX_PLACES = 255 /* as frame_object_id has room for */
};

static void check_context(void) {
    /* What a replay would spoil for the app. */
    const unsigned between_frames = GL_HAZARDS_OF_REBINDING | GL_HAZARD_PAUSED_FEEDBACK |
                                    GL_HAZARD_RENDER_MODE | GL_HAZARD_COUNTING_QUERY |
                                    GL_HAZARD_CONDITIONAL_RENDER | GL_HAZARD_PIXEL_LOCAL_STORAGE;
    unsigned lasting = gl_hazards(GL_HAZARD_OLD_CONTEXT | GL_HAZARD_NO_ERROR |
                                  GL_HAZARD_SUBROUTINES | GL_HAZARD_BINDLESS_STORES);
    unsigned passing = lasting ? 0 : gl_hazards(between_frames);
    if (lasting || passing) {
        capture_abandon("%s%s", passing ? "at a swap, " : "", gl_hazard_reason(lasting | passing));
    }
}

static void save_context(state_set *state) {
    if (!state_capture(&state_of_context, STATE_ALL, 0, state)) {
        capture_out_of_memory();
        return;
    }
    /* It lives on while it is bound here, but could not be bound again. */
    struct gl_object deleted = state_find_deleted(state);
    if (deleted.name) {
        capture_abandon("%s %u is still bound, though another context has deleted it",
                        gl_object_noun(deleted.kind), deleted.name);
    }
    capture_note_drawn_buffers();
    capture_check_imaging();
}

void capture_note_drawn_buffers(void) {
    struct frame_place *place = current_capture ? current_capture->place->of_surface : NULL;
    if (!place || !place->window.width) {
        return;
    }
    place->drawn_buffers |= window_drawn_buffers();
    if (place->drawn_buffers & (place->drawn_buffers - 1)) {
        capture_abandon("it draws to more than one of the window's colour buffers");
    } else if (gl_current->reads_another_surface) {
        capture_abandon("it reads from one surface and draws to another, which cannot be saved");
    }
}

static GLint stack_depth(GLenum query) {
    return gl_has(GL_FEATURE_FIXED_FUNCTION) ? gl_get_integer(query) : 0;
}

static void find_owners(struct frame_place *place) {
    for (size_t i = place->number + 1; i-- > 0;) {
        struct frame_place *earlier = current_capture->frame->places.items[i];
        place->of_context = earlier->context == place->context ? earlier : place->of_context;
        place->of_surface = earlier->surface == place->surface ? earlier : place->of_surface;
        place->of_share_group =
            earlier->share_group == place->share_group ? earlier : place->of_share_group;
    }
}

static struct frame_place *add_place(const void *surface, const struct window_config *window) {
    struct frame *frame = current_capture->frame;
    if (frame->places.count == MAX_PLACES) {
        capture_abandon("it uses too many contexts and surfaces");
    }
    struct frame_place *place = capture_alloc(sizeof *place);
    struct frame_place **slot = place ? ARRAY_PUSH(&frame->places) : NULL;
    if (!slot) {
        capture_out_of_memory();
        return NULL;
    }
    *slot = place;
    *place = (struct frame_place){gl_current_binding,      gl_current,
                                  gl_current->share_group, surface,
                                  frame->places.count - 1, .window = *window};
    find_owners(place);
    current_capture->place = place;
    if (place->of_context == place) {
        check_context();
    }
    if (current_capture && place->of_context == place) {
        struct gl_guard guard = gl_guard_begin();
        place->attribute_depth = stack_depth(GL_ATTRIB_STACK_DEPTH);
        place->client_attribute_depth = stack_depth(GL_CLIENT_ATTRIB_STACK_DEPTH);
        save_context(&place->state_before);
        capture_save_writable_bindings();
        capture_use_vertex_array();
        gl_guard_end(guard);
    }
    return current_capture ? place : NULL;
}

static void replay_switch(const void *data) {
    frame_go_to(*(const struct frame_place *const *)data);
}

void capture_enter_place(const void *surface, const struct window_config *window) {
    struct frame_place *place = NULL;
    ARRAY_FOR_EACH (known, &current_capture->frame->places) {
        if (memcmp(&(*known)->binding, &gl_current_binding, sizeof gl_current_binding) == 0) {
            place = *known;
        }
    }
    place = place ? place : add_place(surface, window);
    if (place) {
        current_capture->place = place;
        capture_call(replay_switch, &place, sizeof(struct frame_place *));
    }
}

static bool go_to(const struct frame_place *place) {
    if (frame_go_to(place)) {
        current_capture->place = current_capture->frame->places.items[place->number];
    } else {
        capture_abandon("one of its contexts has moved to another thread");
    }
    return current_capture != NULL;
}

void capture_visit_objects(void (*visit)(struct frame_object *entry)) {
    for (size_t p = 0; current_capture && p < current_capture->frame->places.count; p++) {
        const struct frame *frame = current_capture->frame;
        if (!go_to(frame->places.items[p])) {
            return;
        }
        struct gl_guard guard = gl_guard_begin();
        for (size_t i = 0; current_capture && i < frame->objects.count; i++) {
            if (frame->objects.items[i]->place == frame->places.items[p]) {
                visit(frame->objects.items[i]);
            }
        }
        gl_guard_end(guard);
    }
}

static void check_object(struct frame_object *entry) {
    if (entry->is_active) {
        capture_abandon("transform feedback stays active from one frame to the next");
    } else if (entry->has_existed && !gl_object_exists(entry->object)) {
        capture_abandon("another thread deletes %s %u, which it uses",
                        gl_object_noun(entry->object.kind), entry->object.name);
    }
}

static void save_object_after(struct frame_object *entry) {
    struct error error;
    bool saved =
        !entry->before.has_state || version_save_state(&entry->after, entry->object, &error);
    if (saved && entry->before.has_contents && !entry->substitute &&
        capture_spend(version_contents_bytes(entry->object))) {
        saved = version_save_contents(&entry->after, entry->object, &error);
    }
    if (!saved) {
        capture_abandon("%s", error.text);
    }
}

static void save_place_after(struct frame_place *place) {
    struct error error;
    if (place->of_context == place &&
        (place->attribute_depth != stack_depth(GL_ATTRIB_STACK_DEPTH) ||
         place->client_attribute_depth != stack_depth(GL_CLIENT_ATTRIB_STACK_DEPTH))) {
        capture_abandon("it pushes attributes that it does not pop");
    } else if (place->of_context == place) {
        save_context(&place->state_after);
    }
    const struct window_version *before = &place->window_before;
    if (current_capture && place->window.keeps_pixels && before->exact_color_level.samples &&
        !before->exact_color.object.name && !place->has_cleared_color) {
        capture_abandon(
            "it keeps the samples that an earlier frame left, which the driver cannot copy");
    }
    if (current_capture && before->color.data &&
        !window_version_save(&place->window_after, &place->window, &error)) {
        capture_abandon("%s", error.text);
    }
}

void capture_save_places_after(const struct window_config *window) {
    struct frame *frame = current_capture->frame;
    const struct frame_place *last = current_capture->place;
    if (!last) {
        capture_abandon("it is presented with no context current");
        return;
    }
    frame->last_place = last;
    struct gl_binding home = last->binding;
    if (window->width != last->of_surface->window.width ||
        window->height != last->of_surface->window.height) {
        capture_abandon("the window changed size");
    }
    /* First, since saving anything makes calls that a hazard would turn into harm. */
    for (size_t i = 0; current_capture && i < frame->places.count; i++) {
        if (go_to(frame->places.items[i])) {
            check_context();
        }
    }
    capture_visit_objects(check_object);
    if (current_capture && go_to(last)) {
        struct gl_guard guard = gl_guard_begin();
        capture_save_window();
        gl_guard_end(guard);
    }
    capture_make_substitutes();
    for (size_t i = 0; current_capture && i < frame->places.count && go_to(frame->places.items[i]);
         i++) {
        struct gl_guard guard = gl_guard_begin();
        save_place_after(frame->places.items[i]);
        gl_guard_end(guard);
    }
    capture_visit_objects(save_object_after);
    frame_go_to_binding(&home);
}
