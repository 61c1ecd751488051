/* The few of the app's Wayland objects that vhud must know of. Safe on any thread. */
#pragma once

#include "inject/input/wayland_library.h"

enum proxy_kind {
    PROXY_OTHER,
    PROXY_KEYBOARD,
    PROXY_WM_BASE,
    PROXY_TOPLEVEL,
};

/* Notes the proxy if it is of a known kind. `dispatcher` is the app's, or NULL for a listener. */
enum proxy_kind wayland_proxies_add(struct wl_proxy *proxy, wl_dispatcher_func_t dispatcher);
void wayland_proxies_remove(struct wl_proxy *proxy);
void wayland_proxies_remove_display(struct wl_display *display);

/* False for a proxy that was never noted. */
bool wayland_proxies_find(struct wl_proxy *proxy, struct wl_display **display,
                          wl_dispatcher_func_t *dispatcher);

bool wayland_proxies_is_toplevel(struct wl_display *display, uint32_t id);

/* Moves the objects that answer pings to `queue`, or back for NULL. */
void wayland_proxies_borrow_pings(struct wl_display *display, struct wl_event_queue *queue);
