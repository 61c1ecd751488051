/*
 * While the console is open, every call is checked for an error, and the driver's debug output is
 * borrowed. It is given back before anything that would show the app so.
 */
#pragma once

#include "gl/driver.h"

extern atomic_bool listening_is_on;
void listening_set(bool is_on);

/* On the slow path. The second is due if the first says so. */
bool listening_before_call(void);
void listening_after_call(enum gl_id id);

/* Before a present, and before the context is left. */
void listening_pause(void);

/* The rest are called from gl/notes.txt. These two last for one call. */
void listening_step_aside(void);

static inline void listening_step_aside_for(GLenum state) {
    if (state == GL_DEBUG_OUTPUT || state == GL_DEBUG_CALLBACK_FUNCTION ||
        state == GL_DEBUG_CALLBACK_USER_PARAM) {
        listening_step_aside();
    }
}

/* What the app has read for itself. `types` and `texts` may be NULL. */
void listening_copy_log(GLuint count, const GLenum *types, const GLchar *texts);
void listening_note_error(GLenum error);
