/* The few of the app's Wayland objects that vhud must know of. Safe on any thread. */
#pragma once

#include "inject/input/wayland_library.h"

enum proxy_kind {
    PROXY_OTHER,
    PROXY_KEYBOARD,
    PROXY_POINTER,
    PROXY_RELATIVE_POINTER,
    PROXY_TOUCH,
    PROXY_WM_BASE,
    PROXY_SHELL_SURFACE,
    PROXY_TOPLEVEL,
    PROXY_REGISTRY,
    PROXY_PRESENTATION_FEEDBACK,
    PROXY_SURFACE,
    PROXY_VIEWPORT,
};

enum proxy_kind wayland_proxies_kind(struct wl_proxy *proxy);

/* Notes the proxy if it is of a known kind. `dispatcher` is the app's, or NULL for a listener. */
enum proxy_kind wayland_proxies_add(struct wl_proxy *proxy, wl_dispatcher_func_t dispatcher);
void wayland_proxies_remove(struct wl_proxy *proxy);
void wayland_proxies_remove_display(struct wl_display *display);

bool wayland_proxies_have(const struct wl_display *display, enum proxy_kind kind);

/* False for a proxy that was never noted. */
bool wayland_proxies_find(struct wl_proxy *proxy, struct wl_display **display,
                          wl_dispatcher_func_t *dispatcher);

/* The requests that scale or turn a surface, and their first argument. */
bool wayland_proxies_is_placing(struct wl_proxy *proxy, uint32_t opcode);
void wayland_proxies_note_placing(struct wl_proxy *proxy, uint32_t opcode, int32_t argument);

/* The wl_output_transform with which the app draws a wl_surface's buffer. */
int32_t wayland_proxies_transform(uintptr_t surface);

/* Pixels for each unit of a wl_surface whose buffer, turned upright, is `width` wide. */
double wayland_proxies_scale(uintptr_t surface, int width);

/* An event with at most one argument, as it comes off the wire and as it reaches the app. */
void wayland_proxies_note_received(struct wl_display *display, uint32_t id, uint32_t opcode,
                                   uint32_t argument);
void wayland_proxies_note_dispatched(struct wl_proxy *proxy, uint32_t opcode,
                                     const union wl_argument *values);

struct wayland_ping {
    struct wl_display *display;
    struct wl_proxy *proxy;
    uint32_t pong_opcode;
    uint32_t serial;
};

/* The oldest that the app has yet to see. It stays in the app's queue. */
bool wayland_proxies_take_ping(const struct wl_display *display, struct wayland_ping *ping);

/* A freeze ends only for a close request that the app had not seen when the freeze began. */
void wayland_proxies_ignore_dispatched_closes(void);
bool wayland_proxies_have_close_request(void);
