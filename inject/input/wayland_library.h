/* The app's libwayland-client, past vhud's hooks. */
#pragma once

#include "base/symbol.h"

#include <wayland-client.h>

void *wayland_look_up(const char *name);
#define WAYLAND(name) SYMBOL_ONCE(wayland_look_up, name)

struct wl_display *wayland_display_of(struct wl_proxy *proxy);
