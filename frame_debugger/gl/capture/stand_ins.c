/*
 * A context that is current on a worker cannot be made current for a replay. A stand-in takes its
 * place: it shares the app's objects, and has its own copy of the state and of each container.
 */
#include "frame_debugger/gl/capture/state.h"
#include "frame_debugger/gl/substitutes.h"

bool capture_has_stand_in(void) {
    return current_capture && frame_has_stand_in(current_capture->binding);
}

bool capture_give_stand_in(struct frame_binding *binding) {
    const struct frame_binding *first = binding->first_of_context;
    const struct gl_stand_in_ops *ops = binding->app.stand_ins;
    binding->stand_in = first->stand_in;
    binding->context = first == binding ? ops->create(&binding->stand_in) : first->context;
    if (!binding->context) {
        return false;
    }
    binding->lacks_surface = !ops->add_surface(&binding->stand_in);
    binding->native = binding->stand_in;
    return true;
}

void capture_note_draw_for_stand_in(const struct frame_draw *draw) {
    if (capture_has_stand_in() && gl_current->quirks.faults_after_shared_fixed_function &&
        gl_has(GL_FEATURE_FIXED_FUNCTION)) {
        current_capture->binding->endangers_stand_in |= draw->is_legacy_draw ||
                                                        !gl_program_for_stage(GL_VERTEX_SHADER) ||
                                                        !gl_program_for_stage(GL_FRAGMENT_SHADER);
    }
}

void capture_drop_stand_in(const struct frame_binding *first_of_context) {
    if (first_of_context->has_deleted_container) {
        capture_abandon("one of its contexts has moved to another thread");
        return;
    }
    const struct frame *frame = current_capture->frame;
    for (size_t i = frame->bindings.count; i-- > 0;) {
        struct frame_binding *binding = frame->bindings.items[i];
        if (binding->first_of_context == first_of_context) {
            frame_destroy_stand_in(binding);
            binding->native = binding->app;
            binding->context = gl_current;
        }
    }
}

void capture_use_container(enum gl_object_kind kind, GLuint name) {
    struct gl_object container = {kind, name};
    if (capture_has_stand_in() && (!name || gl_object_exists(container))) {
        capture_save_state(container);
    }
}

void capture_use_bound_containers(void) {
    for (size_t i = 0; capture_has_stand_in() && i < gl_binding_point_count; i++) {
        const struct gl_binding_point *point = &gl_binding_points[i];
        struct gl_object bound;
        if (!gl_object_is_shared(point->kind) &&
            gl_object_bound(point->kind, point->target, &bound)) {
            capture_use_container(point->kind, bound.name);
            if (point->kind != GL_OBJECT_PIPELINE) {
                capture_use_container(point->kind, 0);
            }
        }
    }
}

/* The app may get the name again, for a new object. */
static void replay_delete(const void *data) {
    const struct frame_object *entry = *(const struct frame_object *const *)data;
    struct gl_object substitute = {entry->object.kind, entry->substitute};
    state_forget(&state_of_context, substitute);
    snapshot_restore(&entry->blank, substitute);
}

void capture_delete_container(struct gl_object container) {
    struct frame_binding *binding = current_capture->binding;
    const struct frame_object *entry =
        container.name ? frame_find_object(current_capture->frame, binding, container) : NULL;
    current_capture->target_is_known &= container.kind != GL_OBJECT_FRAMEBUFFER;
    binding->first_of_context->has_deleted_container |= entry != NULL;
    if (entry) {
        capture_call(replay_delete, &entry, sizeof(struct frame_object *));
    }
}

static GLuint create_container(enum gl_object_kind kind) {
    struct gl_object made = {kind, 0, kind == GL_OBJECT_FRAMEBUFFER ? GL_FRAMEBUFFER : GL_NONE};
    if (kind == GL_OBJECT_FRAMEBUFFER) {
        gl_GenFramebuffers(1, &made.name);
    } else if (kind == GL_OBJECT_VERTEX_ARRAY) {
        GL_BY_FEATURE(VERTEX_ARRAY, GenVertexArrays)(1, &made.name);
    } else if (kind == GL_OBJECT_FEEDBACK) {
        gl_GenTransformFeedbacks(1, &made.name);
    } else {
        gl_GenProgramPipelines(1, &made.name);
    }
    gl_object_bind(gl_object_bind(made));
    return made.name;
}

static void make_container(struct frame_object *entry) {
    if (!frame_is_in_stand_in(entry) || !entry->object.name) {
        return;
    }
    entry->substitute = create_container(entry->object.kind);
    struct error error = {"the driver would not make a second context's objects"};
    struct gl_object substitute = {entry->object.kind, entry->substitute};
    if (!entry->substitute || !snapshot_save_state(&entry->blank, substitute, &error)) {
        capture_abandon("%s", error.text);
    }
    if (entry->object.kind == GL_OBJECT_PIPELINE) {
        ARRAY_FOR_EACH (item, &entry->before.state) {
            item->owner = entry->substitute;
        }
    }
}

/* It lives on where it is attached, but the stand-in could not attach it. */
static void check_names(const state_set *state) {
    struct gl_object deleted = state_find_deleted(state);
    if (deleted.name) {
        capture_abandon("it still uses %s %u, which has been deleted", gl_object_noun(deleted.kind),
                        deleted.name);
    }
}

static void check_container(struct frame_object *entry) {
    if (frame_is_in_stand_in(entry)) {
        check_names(&entry->before.state);
    }
}

static void rename_containers(struct frame_binding *binding) {
    ARRAY_FOR_EACH (item, &binding->state_before) {
        struct state_names names = state_names_of(item);
        if (names.count > 0 && !gl_object_is_shared(names.kind)) {
            item->v[0].i = substitute_in(current_capture->frame, binding,
                                         (struct gl_object){names.kind, (GLuint)item->v[0].i});
        }
    }
}

/* One that a replay can really use, or else the stand-in's that keeps the pixels. */
static const struct frame_binding *find_surface_owner(const struct frame_binding *binding) {
    ARRAY_FOR_EACH (other, &current_capture->frame->bindings) {
        if ((*other)->surface == binding->surface && !frame_has_stand_in(*other)) {
            return *other;
        }
    }
    return binding->first_of_surface;
}

static void settle_surface(struct frame_binding *binding) {
    /* A context that is only parked on a surface need not be replayed there. */
    if (!binding->uses_surface) {
        return;
    }
    const struct frame_binding *owner = find_surface_owner(binding);
    binding->app.stand_ins->share_surface(&binding->native, &owner->native);
    binding->has_own_surface = frame_has_stand_in(owner);
    if (binding->has_own_surface && owner->lacks_surface) {
        current_capture->binding = binding;
        capture_abandon("it draws to a surface of which the driver would not make a copy");
    }
}

static void check_draws(struct frame_binding *binding) {
    if (current_capture && binding->endangers_stand_in) {
        current_capture->binding = binding;
        capture_abandon(
            "it draws with fixed function, which this driver cannot replay in a second context");
    }
}

void capture_build_stand_ins(void) {
    const struct frame *frame = current_capture->frame;
    for (size_t i = 0; current_capture && i < frame->bindings.count; i++) {
        struct frame_binding *binding = frame->bindings.items[i];
        if (frame_has_stand_in(binding)) {
            settle_surface(binding);
            check_draws(binding);
        }
    }
    capture_visit_objects(make_container);
    capture_visit_objects(check_container);
    for (size_t i = 0; current_capture && i < frame->bindings.count; i++) {
        struct frame_binding *binding = frame->bindings.items[i];
        if (frame_has_stand_in(binding) && capture_make_current(binding)) {
            struct gl_guard guard = gl_guard_begin();
            binding->attribute_depth = 0;
            binding->client_attribute_depth = 0;
            rename_containers(binding);
            check_names(&binding->state_before);
            gl_guard_end(guard);
        }
    }
}
