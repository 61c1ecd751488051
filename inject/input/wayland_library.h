/* The app's libwayland-client, past vhud's hooks. */
#pragma once

#include "base/symbol.h"

#include <wayland-client.h>

void *wayland_look_up(const char *name);
#define WAYLAND(name) SYMBOL_ONCE(wayland_look_up, name)

struct wl_display *wayland_display_of(struct wl_proxy *proxy);
struct wl_event_queue *wayland_queue_of(struct wl_proxy *proxy);

/* Whether an EGLNativeDisplayType is a wl_display. */
bool wayland_is_display(const void *native);
