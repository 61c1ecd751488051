/* Stands between libwayland and the app's input devices and shell objects. */
#pragma once

#include "inject/input/wayland_proxies.h"

/*
 * The dispatcher for a proxy of this kind, or NULL if it needs none. The app's listener stays the
 * proxy's implementation, so wl_proxy_get_listener is unchanged.
 */
wl_dispatcher_func_t wayland_filter_for(enum proxy_kind kind);
