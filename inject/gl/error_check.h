/*
 * While the console is open, every call is checked for an error, and the driver's debug output is
 * redirected to vhud. The redirect ends before any call that would let the app notice it. The calls
 * of a captured frame and of an error search are checked too, with no redirect.
 */
#pragma once

#include "gl/driver.h"
#include "inject/api/frame.h"

extern atomic_bool error_check_is_on;
void error_check_plan(const struct frame_plan *plan);

/* On the slow path. The second is due if the first says so. */
bool error_check_before_call(void);
void error_check_after_call(enum gl_id id);

/* Before a present, and before the context is left. */
void error_check_pause(void);

/* At the same two moments: counts what the unchecked calls have left, if the plan asks for that. */
void error_check_read_leftovers(void);

/* The rest are called from inject/gl/notes.txt. These two last for one call. */
void error_check_hide_redirect(void);

static inline void error_check_hide_redirect_for(GLenum state) {
    if (state == GL_DEBUG_OUTPUT || state == GL_DEBUG_CALLBACK_FUNCTION ||
        state == GL_DEBUG_CALLBACK_USER_PARAM) {
        error_check_hide_redirect();
    }
}

/* What the app has read for itself. `types` and `texts` may be NULL. */
void error_check_copy_log(GLuint count, const GLenum *types, const GLchar *texts);
void error_check_note_error(GLenum error);
