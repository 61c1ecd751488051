/*
 * Transform feedback. Its buffers can be saved, but not how far it has written or how many
 * vertices it has counted. Only a frame that sets those itself can be replayed.
 */
#include "base/number.h"
#include "frame_debugger/gl/capture/state.h"
#include "gl/names.h"

#include <string.h>

/* NULL after a call that failed. */
static struct frame_object *bound_feedback(void) {
    if (!current_capture || current_capture->has_call_failed) {
        return NULL;
    }
    return capture_object(
        (struct gl_object){GL_OBJECT_FEEDBACK, gl_bound_name(GL_OBJECT_FEEDBACK, GL_NONE)});
}

/* Not later: once a buffer is read during the capture, NVIDIA goes on giving those contents. */
void capture_before_feedback(void) {
    if (!current_capture) {
        return;
    }
    struct gl_guard guard = gl_guard_begin();
    GLint count = MAX_OF(gl_get_integer(GL_MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS),
                         gl_get_integer(GL_MAX_TRANSFORM_FEEDBACK_BUFFERS));
    for (GLint i = 0; i < count; i++) {
        capture_write_by_shader(
            (GLuint)gl_get_indexed_integer(GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, (GLuint)i));
    }
    gl_guard_end(guard);
}

void capture_begin_feedback(void) {
    struct frame_object *entry = bound_feedback();
    if (!entry) {
        return;
    }
    entry->is_active = true;
    entry->has_captured = true;
    if (entry->has_old_count) {
        capture_abandon(
            "it draws with the vertex count that an earlier frame left in transform "
            "feedback %u, and then overwrites it",
            entry->object.name);
    }
}

void capture_pause_feedback(void) {
    if (current_capture) {
        current_capture->frame->pauses_feedback = true;
    }
}

void capture_resume_feedback(void) {
    const struct frame_object *entry = bound_feedback();
    if (entry && !entry->is_active) {
        capture_abandon("transform feedback stays active from one frame to the next");
    }
}

void capture_end_feedback(void) {
    capture_resume_feedback();
    struct frame_object *entry = bound_feedback();
    if (entry) {
        entry->is_active = false;
    }
}

void capture_draw_from_feedback(const struct gl_draw *draw) {
    if (draw->is_indirect && strstr(gl_commands[draw->call].name, "TransformFeedback")) {
        if (capture_has_stand_in()) {
            capture_refuse();
        }
        struct frame_object *entry =
            capture_object((struct gl_object){GL_OBJECT_FEEDBACK, draw->id});
        if (entry && !entry->has_captured) {
            entry->has_old_count = true;
        }
    }
}
