#include "inject/input/wayland_egl_window.h"

#include <wayland-egl-backend.h>

/* Before the layout had a version, it began with the surface. */
const void *wayland_surface_of(const void *egl_window) {
    const struct wl_egl_window *window = egl_window;
    const intptr_t lowest_address = 4096;
    return window->version > 0 && window->version < lowest_address
               ? window->surface
               : *(const void *const *)egl_window;
}
