/* What the hooks tell the Wayland input back end, and ask of it. */
#pragma once

#include "inject/input/wayland_seat.h"

/*
 * For an event that is about to reach the app. vhud's own copy of it decides; if that has not come
 * yet, `guess` does.
 */
bool wayland_hides(struct wl_display *display, enum wayland_stream stream, uint32_t event,
                   bool guess);

/* Whether the stream has a hidden event that is later than this one. */
bool wayland_hides_later(struct wl_display *display, enum wayland_stream stream, uint32_t event);

void wayland_before_destroy(struct wl_proxy *proxy);
void wayland_before_disconnect(struct wl_display *display);
