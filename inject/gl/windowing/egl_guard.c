#include "inject/gl/windowing/egl_guard.h"

#include "gl/context.h"

static THREAD_LOCAL unsigned depth;
static THREAD_LOCAL EGLint held_error; /* 0 for none */

static _Atomic(EGLDEBUGPROCKHR) app_debug_callback;
static _Atomic(EGLSetBlobFuncANDROID) app_set_blob;
static _Atomic(EGLGetBlobFuncANDROID) app_get_blob;

static EGLint take_error(EGLint from_driver) {
    EGLint error = held_error && from_driver == EGL_BAD_DISPLAY ? held_error : from_driver;
    held_error = 0;
    return error;
}

EGLint egl_guard_app_error(EGLint from_driver) {
    return depth > 0 ? from_driver : take_error(from_driver);
}

void egl_guard_begin(void) {
    /* Counted first, since looking eglGetError up may begin a guard too. */
    if (depth++ == 0) {
        EGLint error = take_error(EGL(eglGetError)());
        held_error = error == EGL_SUCCESS ? 0 : error;
    }
}

/*
 * EGL cannot be given an error back, so EGL_BAD_DISPLAY is raised to stand for the held one. The
 * app's next call replaces it, as it would have replaced its own.
 */
void egl_guard_end(void) {
    if (depth == 1 && held_error) {
        EGL(eglQueryContext)(EGL_NO_DISPLAY, EGL_NO_CONTEXT, EGL_CONFIG_ID, &(EGLint){0});
    } else if (depth == 1) {
        EGL(eglGetError)();
    }
    depth--;
}

static bool is_muted(void) {
    return depth > 0 || (gl_current && gl_current->guard_depth > 0);
}

static void pass_message(EGLenum error, const char *command, EGLint type, EGLLabelKHR thread,
                         EGLLabelKHR object, const char *message) {
    EGLDEBUGPROCKHR callback = app_debug_callback;
    if (callback && !is_muted()) {
        callback(error, command, type, thread, object, message);
    }
}

EGLint egl_guard_control_debug(EGLDEBUGPROCKHR callback, const EGLAttrib *attributes) {
    EGLint result = EGL(eglDebugMessageControlKHR)(callback ? pass_message : NULL, attributes);
    if (result == EGL_SUCCESS) {
        app_debug_callback = callback;
    }
    return result;
}

EGLBoolean egl_guard_query_debug(EGLint attribute, EGLAttrib *value) {
    EGLBoolean is_answered = EGL(eglQueryDebugKHR)(attribute, value);
    if (is_answered && attribute == EGL_DEBUG_CALLBACK_KHR && *value == (EGLAttrib)pass_message) {
        *value = (EGLAttrib)app_debug_callback;
    }
    return is_answered;
}

static void set_blob(const void *key, EGLsizeiANDROID key_size, const void *value,
                     EGLsizeiANDROID value_size) {
    EGLSetBlobFuncANDROID set = app_set_blob;
    if (!is_muted()) {
        set(key, key_size, value, value_size);
    }
}

static EGLsizeiANDROID get_blob(const void *key, EGLsizeiANDROID key_size, void *value,
                                EGLsizeiANDROID value_size) {
    EGLGetBlobFuncANDROID get = app_get_blob;
    return is_muted() ? 0 : get(key, key_size, value, value_size);
}

/* The callbacks are not told their display, so only the first pair can be stood in for. */
void egl_guard_set_blob_cache(EGLDisplay display, EGLSetBlobFuncANDROID set,
                              EGLGetBlobFuncANDROID get) {
    if (set && get && !app_set_blob) {
        app_get_blob = get;
        app_set_blob = set;
    }
    bool is_first_pair = set && get && set == app_set_blob && get == app_get_blob;
    EGL(eglSetBlobCacheFuncsANDROID)
    (display, is_first_pair ? set_blob : set, is_first_pair ? get_blob : get);
}
