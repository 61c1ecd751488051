#include "gl/feedback.h"

#include "gl/context.h"
#include "gl/hazards.h"

void gl_feedback_note(bool has_begun) {
    if (gl_current) {
        gl_current->uses_feedback = true;
        gl_current->has_begun_feedback = has_begun;
    }
}

struct gl_feedback_pause gl_feedback_pause(void) {
    if (!gl_current || !gl_current->has_begun_feedback) {
        return (struct gl_feedback_pause){0};
    }
    struct gl_feedback_pause pause = {.is_guarded = true, .guard = gl_guard_begin()};
    pause.has_paused = gl_has(GL_FEATURE_FEEDBACK_OBJECTS) && gl_hazards(GL_HAZARD_FEEDBACK);
    if (pause.has_paused) {
        gl_PauseTransformFeedback();
    }
    return pause;
}

void gl_feedback_resume(struct gl_feedback_pause pause) {
    if (pause.has_paused) {
        gl_ResumeTransformFeedback();
    }
    if (pause.is_guarded) {
        gl_guard_end(pause.guard);
    }
}
