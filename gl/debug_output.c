#include "gl/debug_output.h"

#include "base/messages.h"
#include "gl/context.h"

void gl_debug_copy(GLenum type, const char *text, GLsizei length) {
    if (type == GL_DEBUG_TYPE_MARKER || type == GL_DEBUG_TYPE_PUSH_GROUP ||
        type == GL_DEBUG_TYPE_POP_GROUP) {
        return;
    }
    messages_add(MESSAGE_DRIVER, "%s%.*s", type == GL_DEBUG_TYPE_PERFORMANCE ? "performance: " : "",
                 text_length_within(length, MESSAGE_MAX_BYTES), text);
}

/* A threaded driver calls this on a thread of its own, by the time that glGetError returns. */
static void receive(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                    const GLchar *text, const void *data) {
    struct gl_debug_redirect *redirect = (struct gl_debug_redirect *)data;
    const int size = sizeof redirect->error_text;
    if (source == GL_DEBUG_SOURCE_API && type == GL_DEBUG_TYPE_ERROR) {
        text_format(redirect->error_text, size, "%.*s", text_length_within(length, size), text);
    } else if (source != GL_DEBUG_SOURCE_APPLICATION && source != GL_DEBUG_SOURCE_THIRD_PARTY) {
        gl_debug_copy(type, text, length);
    }
    if (redirect->app_has_it_on && redirect->app_callback) {
        redirect->app_callback(source, type, id, severity, length, text, redirect->app_data);
    }
}

/* With no callback, the messages go to a log for the app to read. A full one takes no more. */
static bool log_has_room(void) {
    return gl_get_integer(GL_DEBUG_LOGGED_MESSAGES) < gl_get_integer(GL_MAX_DEBUG_LOGGED_MESSAGES);
}

bool gl_debug_begin_redirect(void) {
    if (!gl_has(GL_FEATURE_DEBUG)) {
        return false;
    }
    struct gl_debug_redirect *redirect = &gl_current->debug_redirect;
    gl_GetPointerv_type *get_pointer = GL_BY_FEATURE(DEBUG, GetPointerv);
    get_pointer(GL_DEBUG_CALLBACK_FUNCTION, (void **)&redirect->app_callback);
    get_pointer(GL_DEBUG_CALLBACK_USER_PARAM, (void **)&redirect->app_data);
    redirect->app_has_it_on = gl_IsEnabled(GL_DEBUG_OUTPUT);
    if (redirect->app_has_it_on && !redirect->app_callback && log_has_room()) {
        return false;
    }
    GL_BY_FEATURE(DEBUG, DebugMessageCallback)(receive, redirect);
    gl_Enable(GL_DEBUG_OUTPUT);
    redirect->is_taken = true;
    return true;
}

void gl_debug_end_redirect(void) {
    struct gl_debug_redirect *redirect = &gl_current->debug_redirect;
    gl_set_enabled(GL_DEBUG_OUTPUT, redirect->app_has_it_on);
    GL_BY_FEATURE(DEBUG, DebugMessageCallback)(redirect->app_callback, redirect->app_data);
    redirect->is_taken = false;
}
