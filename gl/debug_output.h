/*
 * Redirecting the current context's KHR_debug output, to copy the driver's messages to the console.
 * The app's callback still gets all that it would.
 */
#pragma once

#include "gl/driver.h"

struct gl_debug_redirect {
    bool is_taken;
    bool app_has_it_on;
    GLDEBUGPROC app_callback;
    const void *app_data;
    char error_text[256]; /* what the driver said of the last error */
};

/* False where the driver has none, or the app would miss messages in the driver's own log. */
bool gl_debug_begin_redirect(void);
void gl_debug_end_redirect(void);

/* Adds a message to the console, unless the console has it by another way. */
void gl_debug_copy(GLenum type, const char *text, GLsizei length);
