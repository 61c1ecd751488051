/* The app's libwayland-client, past vhud's hooks. */
#pragma once

#include "base/symbol.h"

#include <wayland-client.h>

void *wayland_look_up(const char *name);
#define WAYLAND(name) SYMBOL_ONCE(wayland_look_up, name)

struct wl_display *wayland_display_of(struct wl_proxy *proxy);

/* Sends a request of the display's that makes an object, on that queue. NULL on a failure. */
struct wl_proxy *wayland_ask_display(struct wl_display *display, struct wl_event_queue *queue,
                                     uint32_t request, const char *interface);
