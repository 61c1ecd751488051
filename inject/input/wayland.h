/* What the hooks tell the Wayland route, and ask of it. */
#pragma once

#include "inject/input/wayland_library.h"

/* For a key event that is about to reach the app. */
bool wayland_hides_key(struct wl_display *display, uint32_t serial, uint32_t key, bool is_press);

void wayland_before_disconnect(struct wl_display *display);
