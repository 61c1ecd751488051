/* Lets vhud call EGL and compile shaders without the app seeing errors or its callbacks running. */
#pragma once

#include "inject/gl/windowing/egl_driver.h"

/* Holds the app's pending error for it, and mutes its callbacks on this thread. Guards nest. */
void egl_guard_begin(void);
void egl_guard_end(void);

/* What the app's eglGetError should return, given what the driver's just did. */
EGLint egl_guard_app_error(EGLint from_driver);

/* These stand for the driver's, and give it callbacks that reach the app's only outside a guard. */
EGLint egl_guard_control_debug(EGLDEBUGPROCKHR callback, const EGLAttrib *attributes);
EGLBoolean egl_guard_query_debug(EGLint attribute, EGLAttrib *value);
void egl_guard_set_blob_cache(EGLDisplay display, EGLSetBlobFuncANDROID set,
                              EGLGetBlobFuncANDROID get);
