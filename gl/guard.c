#include "gl/guard.h"

#include "base/array.h"
#include "gl/context.h"

#include <assert.h>
#include <string.h>

/* A lost context may report its error for ever. */
enum {
    MAX_ERRORS = 16
};

bool gl_guard_failed(void) {
    int count = 0;
    while (count < MAX_ERRORS && gl_GetError() != GL_NO_ERROR) {
        count++;
    }
    return count > 0;
}

static GLenum read_app_error(void) {
    GLenum error = gl_GetError();
    if (error != GL_NO_ERROR) {
        gl_current->errors_peeked++;
        gl_current->last_peeked_error = error;
    }
    return error;
}

void gl_guard_hold_errors(void) {
    struct gl_context *context = gl_current;
    /* GL drops an error that is raised while another is pending, and so must vhud. */
    if (context->held_error_count == 0) {
        GLenum error;
        while (context->held_error_count < COUNT_OF(context->held_errors) &&
               (error = read_app_error()) != GL_NO_ERROR) {
            context->held_errors[context->held_error_count++] = error;
        }
    } else if (read_app_error() != GL_NO_ERROR) {
        gl_guard_failed();
    }
}

struct gl_guard gl_guard_begin(void) {
    if (gl_current->guard_depth++ > 0) {
        return (struct gl_guard){0};
    }
    gl_guard_hold_errors();
    struct gl_guard guard = {gl_has(GL_FEATURE_DEBUG) && gl_IsEnabled(GL_DEBUG_OUTPUT)};
    if (guard.debug_was_on) {
        gl_Disable(GL_DEBUG_OUTPUT);
    }
    return guard;
}

void gl_guard_end(struct gl_guard guard) {
    assert(gl_current->guard_depth > 0);
    if (--gl_current->guard_depth > 0) {
        return;
    }
    gl_guard_failed();
    if (guard.debug_was_on) {
        gl_Enable(GL_DEBUG_OUTPUT);
    }
}

GLenum gl_guard_peek_error(void) {
    GLenum error = read_app_error();
    if (error != GL_NO_ERROR && gl_current->held_error_count == 0) {
        gl_current->held_errors[gl_current->held_error_count++] = error;
    }
    return error;
}

void gl_guard_before_call(void) {
    gl_guard_peek_error();
    gl_current->errors_before_call = gl_current->errors_peeked;
}

GLenum gl_guard_error_of_call(void) {
    gl_guard_peek_error();
    bool has_failed = gl_current->errors_peeked != gl_current->errors_before_call;
    return has_failed ? gl_current->last_peeked_error : GL_NO_ERROR;
}

GLenum gl_guard_app_error(GLenum from_driver) {
    struct gl_context *context = gl_current;
    if (context && from_driver != GL_NO_ERROR) {
        context->errors_read_by_app++;
    }
    if (!context || context->held_error_count == 0) {
        return from_driver;
    }
    GLenum oldest = context->held_errors[0];
    context->held_error_count--;
    memmove(context->held_errors, context->held_errors + 1,
            context->held_error_count * sizeof oldest);
    return oldest;
}

bool gl_guard_is_active(void) {
    return !gl_current || gl_current->guard_depth > 0;
}
