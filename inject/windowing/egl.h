/* An EGL surface of the app's, with the context that vhud draws on it from. */
#pragma once

#include "inject/egl/driver.h"
#include "inject/session/surface.h"

struct egl_surface {
    struct surface surface;
    EGLDisplay display;
    EGLSurface handle;
    EGLContext hud_context;
    bool is_window;
    EGLint swap_interval;
};

/* What the app has current on this thread. */
struct egl_binding {
    EGLDisplay display;
    EGLSurface draw;
    EGLSurface read;
    EGLContext context;
};

extern THREAD_LOCAL struct egl_binding egl_binding;

/* `window` is NULL for a pbuffer or a pixmap. */
struct egl_surface *egl_surface_create(EGLDisplay display, EGLSurface handle,
                                       const struct native_window *window);

/* While the display is still initialised. */
void egl_surface_drop_context(struct egl_surface *surface);
void egl_surface_destroy(struct egl_surface *surface);
