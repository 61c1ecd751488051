/*
 * A replay needs what the frame deletes, so deletes wait until the frame is destroyed. Meanwhile
 * the app must see all that a real delete does.
 */
#include "frame_debugger/gl/capture/state.h"
#include "frame_debugger/gl/substitutes.h"
#include "gl/context.h"
#include "gl/copy/buffer.h"

static bool is_own_name(struct gl_object object) {
    return current_capture && id_map_get(&current_capture->own_names,
                                         frame_object_id(current_capture->binding, object));
}

bool capture_is_deleted(enum gl_object_kind kind, GLuint name) {
    if (!current_capture) {
        return false;
    }
    struct gl_object object = {kind, name};
    const struct frame_object *entry =
        frame_find_object(current_capture->frame, current_capture->binding, object);
    return (entry && entry->is_deleted) || is_own_name(object);
}

/* A deleted program lives on while it is in use. */
bool capture_is_deleted_program(GLuint program) {
    return capture_is_deleted(GL_OBJECT_PROGRAM, program) &&
           program != gl_bound_name(GL_OBJECT_PROGRAM, GL_NONE);
}

void capture_bind(enum gl_object_kind kind, GLuint name) {
    if (capture_is_deleted(kind, name)) {
        capture_abandon("it binds %s %u without having generated that name", gl_object_noun(kind),
                        name);
    }
    if (current_capture && kind == GL_OBJECT_FRAMEBUFFER) {
        current_capture->target_is_known = false;
    } else if (name) {
        /* So that a delete by another thread is noticed. */
        capture_object((struct gl_object){kind, name});
    }
}

static void forget_in_framebuffer(GLenum binding, struct gl_object deleted) {
    struct gl_object framebuffer;
    if (gl_object_bound(GL_OBJECT_FRAMEBUFFER, binding, &framebuffer)) {
        struct snapshot_binding bound = snapshot_bind(framebuffer);
        state_forget(&state_of_objects[GL_OBJECT_FRAMEBUFFER], deleted);
        snapshot_unbind(&bound);
    }
}

static void unbind_everywhere(const void *data) {
    struct gl_object deleted = *(const struct gl_object *)data;
    if (deleted.kind == GL_OBJECT_BUFFER) {
        deleted.name = substitute_of(deleted.name);
    }
    state_forget(&state_of_context, deleted);
    if (deleted.kind == GL_OBJECT_BUFFER) {
        state_forget(&state_of_objects[GL_OBJECT_VERTEX_ARRAY], deleted);
        /* Binding a range also changes the general binding. */
        struct gl_object general;
        gl_object_bound(GL_OBJECT_BUFFER, GL_TRANSFORM_FEEDBACK_BUFFER, &general);
        state_forget(&state_of_objects[GL_OBJECT_FEEDBACK], deleted);
        gl_object_bind(general);
    } else if (deleted.kind == GL_OBJECT_TEXTURE || deleted.kind == GL_OBJECT_RENDERBUFFER) {
        forget_in_framebuffer(GL_DRAW_FRAMEBUFFER, deleted);
        forget_in_framebuffer(GL_READ_FRAMEBUFFER, deleted);
    }
}

static void save_containers(enum gl_object_kind kind) {
    if (kind == GL_OBJECT_BUFFER) {
        capture_change_bound(GL_OBJECT_VERTEX_ARRAY, GL_NONE);
        capture_change_bound(GL_OBJECT_FEEDBACK, GL_NONE);
    } else {
        capture_change_bound(GL_OBJECT_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER);
        capture_change_bound(GL_OBJECT_FRAMEBUFFER, GL_READ_FRAMEBUFFER);
    }
}

static void defer_delete(struct gl_object object) {
    if (object.kind == GL_OBJECT_BUFFER && buffer_status(object.name).is_mapped) {
        buffer_unmap(object.name);
    }
    if (object.kind != GL_OBJECT_PROGRAM) {
        save_containers(object.kind);
        capture_call(unbind_everywhere, &object, sizeof object);
    }
    struct frame_object *entry = capture_object(object);
    if (!entry) {
        gl_object_delete(object);
        return;
    }
    entry->is_deleted = true;
    if (object.kind != GL_OBJECT_PROGRAM) {
        unbind_everywhere(&object);
    }
}

bool capture_delete(enum gl_object_kind kind, GLsizei count, const GLuint *names) {
    /* Anything that the driver would refuse is left for it to refuse. */
    if (!current_capture || count < 0 || (kind == GL_OBJECT_PROGRAM && !gl_IsProgram(names[0]))) {
        return false;
    }
    /* No other thread could delete it later, and a stand-in has its own. */
    if (capture_has_stand_in() && !gl_object_is_shared(kind)) {
        for (GLsizei i = 0; current_capture && i < count; i++) {
            capture_delete_container((struct gl_object){kind, names[i]});
        }
        return false;
    }
    struct gl_guard guard = gl_guard_begin();
    for (GLsizei i = 0; i < count; i++) {
        struct gl_object object = {kind, names[i]};
        if (!object.name || capture_is_deleted(kind, object.name)) {
            continue;
        }
        if (gl_object_exists(object)) {
            defer_delete(object);
        } else {
            gl_object_delete(object);
        }
    }
    gl_guard_end(guard);
    return true;
}
