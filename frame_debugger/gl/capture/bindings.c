/* Saving the state of a frame's contexts and surfaces, at their first use and at its end. */
#include "base/own_time.h"
#include "frame_debugger/gl/capture/state.h"
#include "gl/hazards.h"
#include "gl/rebinding.h"

#include <string.h>

enum {
    MAX_BINDINGS = 255 /* as frame_object_id has room for */
};

static unsigned find_lasting_hazards(void) {
    return gl_hazards(GL_HAZARD_OLD_CONTEXT | GL_HAZARD_NO_ERROR | GL_HAZARD_SUBROUTINES |
                      GL_HAZARD_BINDLESS_STORES);
}

const char *capture_find_obstacle(void) {
    /* What a replay would spoil for the app. */
    const unsigned between_frames = GL_HAZARDS_OF_REBINDING | GL_HAZARD_PAUSED_FEEDBACK |
                                    GL_HAZARD_RENDER_MODE | GL_HAZARD_COUNTING_QUERY |
                                    GL_HAZARD_CONDITIONAL_RENDER | GL_HAZARD_PIXEL_LOCAL_STORAGE;
    unsigned lasting = find_lasting_hazards();
    return gl_hazard_reason(lasting ? lasting : gl_hazards(between_frames));
}

static void check_context(void) {
    const char *obstacle = capture_find_obstacle();
    if (obstacle) {
        capture_abandon("%s%s", find_lasting_hazards() ? "" : "at a swap, ", obstacle);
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
    binding->first_of_context = binding;
    binding->first_of_surface = binding;
    binding->first_of_share_group = binding;
    ARRAY_FOR_EACH (each, &current_capture->frame->bindings) {
        const struct frame_binding *earlier = *each;
        if (earlier->app_context == binding->app_context) {
            binding->first_of_context = earlier->first_of_context;
        }
        if (earlier->surface == binding->surface) {
            binding->first_of_surface = earlier->first_of_surface;
        }
        if (earlier->share_group == binding->share_group) {
            binding->first_of_share_group = earlier->first_of_share_group;
        }
    }
}

static void save_first_state(struct frame_binding *binding) {
    struct gl_guard guard = gl_guard_begin();
    binding->attribute_depth = stack_depth(GL_ATTRIB_STACK_DEPTH);
    binding->client_attribute_depth = stack_depth(GL_CLIENT_ATTRIB_STACK_DEPTH);
    save_context(&binding->state_before);
    capture_save_writable_bindings();
    capture_use_vertex_array();
    capture_use_bound_containers();
    gl_guard_end(guard);
}

static void replay_switch(const void *data) {
    frame_make_current(*(const struct frame_binding *const *)data);
}

static void switch_to(struct frame_binding *binding) {
    if (current_capture->legacy_draw.stored) {
        capture_abandon("one of its threads waits between glBegin and glEnd");
        return;
    }
    current_capture->binding = binding;
    current_capture->target_is_known = false;
    current_capture->has_missed_calls = true;
    current_capture->has_pending_writes |= current_capture->last_worker != 0;
    capture_call(replay_switch, &binding, sizeof(struct frame_binding *));
}

static struct frame_binding *add_binding(void) {
    struct frame *frame = current_capture->frame;
    if (frame->bindings.count == MAX_BINDINGS) {
        capture_abandon("it uses too many contexts and surfaces");
    }
    struct frame_binding *binding = capture_alloc(sizeof *binding);
    if (!binding) {
        return NULL;
    }
    struct capture_surface surface = current_capture->get_surface(true);
    *binding = (struct frame_binding){.app = gl_current_binding,
                                      .native = gl_current_binding,
                                      .context = gl_current,
                                      .app_context = gl_current->number,
                                      .share_group = gl_current->share_group,
                                      .surface = surface.identity,
                                      .number = frame->bindings.count,
                                      .window = surface.window};
    find_first_bindings(binding);
    bool is_first = binding->first_of_context == binding;
    bool needs_stand_in =
        is_first ? current_capture->is_on_worker : frame_has_stand_in(binding->first_of_context);
    if (needs_stand_in && !capture_give_stand_in(binding)) {
        return NULL;
    }
    struct frame_binding **slot = ARRAY_PUSH(&frame->bindings);
    if (!slot) {
        frame_destroy_stand_in(binding);
        capture_out_of_memory();
        return NULL;
    }
    *slot = binding;
    frame->has_stand_ins |= needs_stand_in;
    switch_to(binding);
    if (current_capture && is_first) {
        check_context();
    }
    if (current_capture && is_first) {
        save_first_state(binding);
    }
    return current_capture ? binding : NULL;
}

struct frame_binding *capture_add_binding(void) {
    struct own_span span = own_time_begin(DISTURBED_BY_CAPTURE);
    struct frame_binding *binding = add_binding();
    own_time_end(span);
    return binding;
}

static bool is_current(const struct frame_binding *binding) {
    return binding->app_context == gl_current->number &&
           memcmp(&binding->app, &gl_current_binding, sizeof gl_current_binding) == 0;
}

static struct frame_binding *find_binding(void) {
    if (current_capture->binding && is_current(current_capture->binding)) {
        return current_capture->binding;
    }
    ARRAY_FOR_EACH (known, &current_capture->frame->bindings) {
        if (is_current(*known)) {
            return *known;
        }
    }
    return capture_add_binding();
}

/* A driver may move a texture that vhud copies, and leave other contexts with the old storage. */
static void rebind_after_copies(struct frame_binding *binding) {
    if (current_capture && current_capture->frame->has_stand_ins &&
        binding->copies_at_rebind != current_capture->copied_textures) {
        binding->copies_at_rebind = current_capture->copied_textures;
        gl_rebinding_set_due(gl_current, true);
        gl_rebinding_run_if_due();
    }
}

void capture_enter_binding(void) {
    const struct frame_binding *previous = current_capture->binding;
    struct frame_binding *binding = find_binding();
    if (!binding) {
        capture_abandon("the driver would not make a context like its own");
        return;
    }
    if (binding != current_capture->binding) {
        switch_to(binding);
    }
    if (binding != previous) {
        rebind_after_copies(binding);
    }
    if (capture_has_stand_in() && !current_capture->is_on_worker) {
        capture_drop_stand_in(binding->first_of_context);
    }
}

bool capture_make_current(const struct frame_binding *binding) {
    current_capture->binding = current_capture->frame->bindings.items[binding->number];
    if (!frame_make_current(binding)) {
        capture_abandon(frame_has_stand_in(binding)
                            ? "the driver would not bind a context like its own"
                            : "one of its contexts has moved to another thread");
    }
    return current_capture != NULL;
}

void capture_visit_objects(void (*visit)(struct frame_object *entry)) {
    for (size_t p = 0; current_capture && p < current_capture->frame->bindings.count; p++) {
        const struct frame *frame = current_capture->frame;
        if (!capture_make_current(frame->bindings.items[p])) {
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
    if (frame_is_in_stand_in(entry)) {
        return;
    }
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
    bool keeps_state = binding->first_of_context == binding && !frame_has_stand_in(binding);
    if (keeps_state &&
        (binding->attribute_depth != stack_depth(GL_ATTRIB_STACK_DEPTH) ||
         binding->client_attribute_depth != stack_depth(GL_CLIENT_ATTRIB_STACK_DEPTH))) {
        capture_abandon("it pushes attributes that it does not pop");
    } else if (keeps_state) {
        save_context(&binding->state_after);
    }
    const struct window_snapshot *before = &binding->window_before;
    if (current_capture && binding->window.keeps_pixels && before->exact_color_level.samples &&
        !before->exact_color.object.name && !binding->has_cleared_color) {
        capture_abandon(
            "it keeps the samples that an earlier frame left, which the driver cannot copy");
    }
    if (current_capture && before->color.data && !binding->has_own_surface &&
        !window_snapshot_save(&binding->window_after, &binding->window, &error)) {
        capture_abandon("%s", error.text);
    }
}

void capture_save_final_state(void) {
    struct frame *frame = current_capture->frame;
    if (gl_current) {
        capture_enter_binding();
    } else {
        capture_abandon("it is presented with no context current");
    }
    if (!current_capture) {
        return;
    }
    const struct frame_binding *last = current_capture->binding;
    const struct window_config window = current_capture->get_surface(true).window;
    frame->last_binding = last;
    frame->base.summary.api = last->context->features.is_es ? "gles" : "gl";
    struct gl_binding app_binding = last->native;
    if (window.width != last->first_of_surface->window.width ||
        window.height != last->first_of_surface->window.height) {
        capture_abandon("the window changed size");
    }
    /* First, since saving anything makes calls that a hazard would turn into harm. */
    for (size_t i = 0; current_capture && i < frame->bindings.count; i++) {
        if (capture_make_current(frame->bindings.items[i])) {
            check_context();
        }
    }
    capture_visit_objects(check_object);
    if (current_capture && capture_make_current(last)) {
        struct gl_guard guard = gl_guard_begin();
        capture_save_window();
        gl_guard_end(guard);
    }
    if (current_capture && frame->has_stand_ins) {
        capture_build_stand_ins();
    }
    capture_make_substitutes();
    for (size_t i = 0; current_capture && i < frame->bindings.count &&
                       capture_make_current(frame->bindings.items[i]);
         i++) {
        struct gl_guard guard = gl_guard_begin();
        save_binding_after(frame->bindings.items[i]);
        gl_guard_end(guard);
    }
    capture_visit_objects(save_object_after);
    if (current_capture) {
        capture_check_foreign_writes();
    }
    frame_make_native_current(&app_binding);
}
