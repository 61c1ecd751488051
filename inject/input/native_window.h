/*
 * The app's own handles to a window system. This needs no window system's headers, so it also knows
 * the windows whose input back end was left out of the build.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum native_kind {
    NATIVE_NONE,
    NATIVE_WAYLAND,
    NATIVE_XLIB,
    NATIVE_XCB,
    NATIVE_GBM,
};

struct native_window {
    enum native_kind kind;
    void *display;  /* the app's own; NULL for X11's default */
    bool is_window; /* as against a pbuffer or a pixmap */
    uintptr_t id;   /* the X11 window, the wl_surface or the gbm_surface */
};

/* For an EGL display that names no platform. */
enum native_kind native_guess_kind(void *display);

/*
 * The `id` for a window handle that the app gives EGL. `is_pointer` says that an X11 window is
 * passed by its address, as in the platform calls.
 */
uintptr_t native_window_id(enum native_kind kind, const void *handle, bool is_pointer);

/* Whether the X server has closed the app's connection. False on any other window system. */
bool native_display_has_hung_up(const struct native_window *window);
