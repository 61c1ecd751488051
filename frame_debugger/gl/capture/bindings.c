/* Saving the state of a frame's contexts and surfaces, at their first use and at its end. */
#include "frame_debugger/gl/capture/state.h"
#include "gl/hazards.h"

#include <string.h>

enum {
    MAX_BINDINGS = 255 /* as frame_object_id has room for */
};

static void check_context(void) {
    /* What a replay would spoil for the app. */
    const unsigned between_frames = GL_HAZARDS_OF_REBINDING | GL_HAZARD_PAUSED_FEEDBACK |
                                    GL_HAZARD_RENDER_MODE | GL_HAZARD_COUNTING_QUERY |
                                    GL_HAZARD_CONDITIONAL_RENDER | GL_HAZARD_PIXEL_LOCAL_STORAGE;
    unsigned permanent = gl_hazards(GL_HAZARD_OLD_CONTEXT | GL_HAZARD_NO_ERROR |
                                    GL_HAZARD_SUBROUTINES | GL_HAZARD_BINDLESS_STORES);
    unsigned transient = permanent ? 0 : gl_hazards(between_frames);
    if (permanent || transient) {
        capture_abandon("%s%s", transient ? "at a swap, " : "",
                        gl_hazard_reason(permanent | transient));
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
    struct frame_binding *binding =
        current_capture ? current_capture->binding->first_of_surface : NULL;
    if (!binding || !binding->window.width) {
        return;
    }
    binding->drawn_buffers |= window_drawn_buffers();
    if (binding->drawn_buffers & (binding->drawn_buffers - 1)) {
        capture_abandon("it draws to more than one of the window's colour buffers");
    } else if (gl_current->reads_another_surface) {
        capture_abandon("it reads from one surface and draws to another, which cannot be saved");
    }
}

static GLint stack_depth(GLenum query) {
    return gl_has(GL_FEATURE_FIXED_FUNCTION) ? gl_get_integer(query) : 0;
}

static void find_first_bindings(struct frame_binding *binding) {
    for (size_t i = binding->number + 1; i-- > 0;) {
        struct frame_binding *earlier = current_capture->frame->bindings.items[i];
        binding->first_of_context =
            earlier->context == binding->context ? earlier : binding->first_of_context;
        binding->first_of_surface =
            earlier->surface == binding->surface ? earlier : binding->first_of_surface;
        binding->first_of_share_group =
            earlier->share_group == binding->share_group ? earlier : binding->first_of_share_group;
    }
}

static struct frame_binding *add_binding(const void *surface, const struct window_config *window) {
    struct frame *frame = current_capture->frame;
    if (frame->bindings.count == MAX_BINDINGS) {
        capture_abandon("it uses too many contexts and surfaces");
    }
    struct frame_binding *binding = capture_alloc(sizeof *binding);
    struct frame_binding **slot = binding ? ARRAY_PUSH(&frame->bindings) : NULL;
    if (!slot) {
        capture_out_of_memory();
        return NULL;
    }
    *slot = binding;
    *binding = (struct frame_binding){gl_current_binding,        gl_current,
                                      gl_current->share_group,   surface,
                                      frame->bindings.count - 1, .window = *window};
    find_first_bindings(binding);
    current_capture->binding = binding;
    if (binding->first_of_context == binding) {
        check_context();
    }
    if (current_capture && binding->first_of_context == binding) {
        struct gl_guard guard = gl_guard_begin();
        binding->attribute_depth = stack_depth(GL_ATTRIB_STACK_DEPTH);
        binding->client_attribute_depth = stack_depth(GL_CLIENT_ATTRIB_STACK_DEPTH);
        save_context(&binding->state_before);
        capture_save_writable_bindings();
        capture_use_vertex_array();
        gl_guard_end(guard);
    }
    return current_capture ? binding : NULL;
}

static void replay_switch(const void *data) {
    frame_make_current(*(const struct frame_binding *const *)data);
}

void capture_enter_binding(const void *surface, const struct window_config *window) {
    struct frame_binding *binding = NULL;
    ARRAY_FOR_EACH (known, &current_capture->frame->bindings) {
        if (memcmp(&(*known)->native, &gl_current_binding, sizeof gl_current_binding) == 0) {
            binding = *known;
        }
    }
    binding = binding ? binding : add_binding(surface, window);
    if (binding) {
        current_capture->binding = binding;
        capture_call(replay_switch, &binding, sizeof(struct frame_binding *));
    }
}

static bool make_current(const struct frame_binding *binding) {
    if (frame_make_current(binding)) {
        current_capture->binding = current_capture->frame->bindings.items[binding->number];
    } else {
        capture_abandon("one of its contexts has moved to another thread");
    }
    return current_capture != NULL;
}

void capture_visit_objects(void (*visit)(struct frame_object *entry)) {
    for (size_t p = 0; current_capture && p < current_capture->frame->bindings.count; p++) {
        const struct frame *frame = current_capture->frame;
        if (!make_current(frame->bindings.items[p])) {
            return;
        }
        struct gl_guard guard = gl_guard_begin();
        for (size_t i = 0; current_capture && i < frame->objects.count; i++) {
            if (frame->objects.items[i]->binding == frame->bindings.items[p]) {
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
        !entry->before.has_state || snapshot_save_state(&entry->after, entry->object, &error);
    if (saved && entry->before.has_contents && !entry->substitute &&
        capture_charge_budget(snapshot_contents_bytes(entry->object))) {
        saved = snapshot_save_contents(&entry->after, entry->object, &error);
    }
    if (!saved) {
        capture_abandon("%s", error.text);
    }
}

static void save_binding_after(struct frame_binding *binding) {
    struct error error;
    if (binding->first_of_context == binding &&
        (binding->attribute_depth != stack_depth(GL_ATTRIB_STACK_DEPTH) ||
         binding->client_attribute_depth != stack_depth(GL_CLIENT_ATTRIB_STACK_DEPTH))) {
        capture_abandon("it pushes attributes that it does not pop");
    } else if (binding->first_of_context == binding) {
        save_context(&binding->state_after);
    }
    const struct window_snapshot *before = &binding->window_before;
    if (current_capture && binding->window.keeps_pixels && before->exact_color_level.samples &&
        !before->exact_color.object.name && !binding->has_cleared_color) {
        capture_abandon(
            "it keeps the samples that an earlier frame left, which the driver cannot copy");
    }
    if (current_capture && before->color.data &&
        !window_snapshot_save(&binding->window_after, &binding->window, &error)) {
        capture_abandon("%s", error.text);
    }
}

void capture_save_final_state(const struct window_config *window) {
    struct frame *frame = current_capture->frame;
    const struct frame_binding *last = current_capture->binding;
    if (!last) {
        capture_abandon("it is presented with no context current");
        return;
    }
    frame->last_binding = last;
    struct gl_binding app_binding = last->native;
    if (window->width != last->first_of_surface->window.width ||
        window->height != last->first_of_surface->window.height) {
        capture_abandon("the window changed size");
    }
    /* First, since saving anything makes calls that a hazard would turn into harm. */
    for (size_t i = 0; current_capture && i < frame->bindings.count; i++) {
        if (make_current(frame->bindings.items[i])) {
            check_context();
        }
    }
    capture_visit_objects(check_object);
    if (current_capture && make_current(last)) {
        struct gl_guard guard = gl_guard_begin();
        capture_save_window();
        gl_guard_end(guard);
    }
    capture_make_substitutes();
    for (size_t i = 0;
         current_capture && i < frame->bindings.count && make_current(frame->bindings.items[i]);
         i++) {
        struct gl_guard guard = gl_guard_begin();
        save_binding_after(frame->bindings.items[i]);
        gl_guard_end(guard);
    }
    capture_visit_objects(save_object_after);
    frame_make_native_current(&app_binding);
}
