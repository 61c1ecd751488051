/*
 * The app's EGL displays, contexts and surfaces. One that is destroyed while it is current lives on
 * until it is released, as in EGL. Safe on any thread.
 */
#pragma once

#include "inject/egl/surface.h"

void egl_objects_add_display(EGLDisplay display, enum native_kind kind, void *native);
void egl_objects_add_context(EGLDisplay display, EGLContext handle, EGLContext shared,
                             bool reports_no_errors);

/* `is_pointer` says that `native` points to the X11 window, as in the platform calls. */
void egl_objects_add_window(EGLDisplay display, EGLSurface handle, const void *native,
                            bool is_pointer);

/* Before the driver's call. A NULL handle stands for all of the display's. */
void egl_objects_remove(EGLDisplay display, const void *handle);

/* After the driver has made it current. */
void egl_objects_bind(struct egl_binding binding);

/* The thread's draw surface, if that is `handle` and vhud could switch away from it and back. */
struct egl_surface *egl_objects_current_surface(EGLSurface handle);
