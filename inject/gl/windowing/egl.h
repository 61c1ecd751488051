/* The app's EGL displays and surfaces, with the context that vhud draws on each surface from. */
#pragma once

#include "inject/gl/windowing/egl_driver.h"
#include "inject/gl/windowing/objects.h"

extern const struct windowing egl_windowing;

void egl_note_display(EGLDisplay display, enum native_kind kind, void *native);

/* `is_pointer` says that `native` points to the X11 window, as in the platform calls. */
void egl_note_window(EGLDisplay display, EGLSurface handle, const void *native, bool is_pointer);

/*
 * Mesa's software swap loops for ever on an X connection that is known to be broken. Alone, an app
 * would first learn that in the swap; under vhud, vhud's own calls may have. NULL gives false.
 */
bool egl_swap_would_hang(const struct gl_surface *surface);

/* For the surface that is current. */
void egl_note_swap_interval(EGLint interval);
void egl_note_native_fence(EGLDisplay display, EGLSync sync);
