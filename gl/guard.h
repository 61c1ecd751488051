/* Lets vhud call GL in the app's context without the app seeing errors or debug messages. */
#pragma once

#include "gl/driver.h"

struct gl_guard {
    bool debug_was_on;
};

/* Holds the app's pending errors for it, and mutes its debug output. Guards nest. */
struct gl_guard gl_guard_begin(void);
void gl_guard_end(struct gl_guard guard);

/* Inside a guard: whether a call has failed since the last check. */
bool gl_guard_failed(void);

/* Outside a guard: the error of the app's last call, which is then held for it. */
GLenum gl_guard_peek_error(void);

/* The same for all that are pending, as some drivers keep several. */
void gl_guard_hold_errors(void);

/* Before one of the app's calls, and after it: its error, or GL_NO_ERROR. Both peek. */
void gl_guard_before_call(void);
GLenum gl_guard_error_of_call(void);

/* What the app's glGetError should return, given what the driver's just did. */
GLenum gl_guard_app_error(GLenum from_driver);

/* For assertions. Without a context of the app's there is nothing to guard. */
bool gl_guard_is_active(void);
