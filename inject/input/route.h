/* A way for keys to reach the HUD. While the app is frozen it is also the window's event loop. */
#pragma once

#include "base/error.h"

enum native_kind {
    NATIVE_NONE,
    NATIVE_WAYLAND,
    NATIVE_XLIB,
    NATIVE_XCB,
};

struct native_window {
    enum native_kind kind;
    void *display; /* the app's own; NULL for X11's default */
    unsigned long x11_window;
};

enum route_news {
    ROUTE_NEEDS_REDRAW = 1 << 0,
    ROUTE_NEEDS_APP = 1 << 1, /* a close request or a lost display */
};

struct route {
    const struct route_ops *ops;
};

struct route_ops {
    /* Handles what has arrived, and follows keyboard_is_exclusive. Never blocks. */
    void (*poll)(struct route *route);
    void (*set_frozen)(struct route *route, bool is_frozen);
    /* While frozen: waits for events, and returns route_news. */
    unsigned (*wait)(struct route *route, int timeout_ms);
    void (*close)(struct route *route);
};

/* For an EGL display that names no platform. */
enum native_kind native_guess_kind(void *display);

/* NULL with an empty error for a surface that has no window. */
struct route *route_open(const struct native_window *window, struct error *error);

struct route *route_open_wayland(const struct native_window *window, struct error *error);
struct route *route_open_x11(const struct native_window *window, struct error *error);
