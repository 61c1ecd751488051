/* The few of the app's Wayland objects that vhud must know of. Safe on any thread. */
#pragma once

#include "inject/input/wayland_library.h"

enum proxy_kind {
    PROXY_OTHER,
    PROXY_KEYBOARD,
    PROXY_POINTER,
    PROXY_RELATIVE_POINTER,
    PROXY_WM_BASE,
    PROXY_TOPLEVEL,
    PROXY_SURFACE,
    PROXY_VIEWPORT,
};

/* Notes the proxy if it is of a known kind. `dispatcher` is the app's, or NULL for a listener. */
enum proxy_kind wayland_proxies_add(struct wl_proxy *proxy, wl_dispatcher_func_t dispatcher);
void wayland_proxies_remove(struct wl_proxy *proxy);
void wayland_proxies_remove_display(struct wl_display *display);

/* False for a proxy that was never noted. */
bool wayland_proxies_find(struct wl_proxy *proxy, struct wl_display **display,
                          wl_dispatcher_func_t *dispatcher);

/* The requests that scale a surface, and their first argument. */
bool wayland_proxies_is_scaling(struct wl_proxy *proxy, uint32_t opcode);
void wayland_proxies_note_scaling(struct wl_proxy *proxy, int32_t argument);

/* Pixels for each unit of a wl_surface whose buffer is `width` wide. */
double wayland_proxies_scale(uintptr_t surface, int width);

bool wayland_proxies_is_toplevel(struct wl_display *display, uint32_t id);

/* Moves the objects that answer pings to `queue`, or back for NULL. */
void wayland_proxies_borrow_pings(struct wl_display *display, struct wl_event_queue *queue);
