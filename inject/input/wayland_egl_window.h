#pragma once

/* The wl_surface of a wl_egl_window. */
const void *wayland_surface_of(const void *egl_window);
