/* vhud's own input devices on the app's connection. Their events arrive on `queue`. */
#pragma once

#include "base/array.h"
#include "inject/input/hidden_ranges.h"
#include "inject/input/keymap.h"
#include "inject/input/wayland_library.h"

/* The app's devices get each event with the same serial or time as vhud's own. */
enum wayland_stream {
    STREAM_KEYS,
    STREAM_BUTTONS,
    STREAM_MOTION,
    STREAM_RELATIVE_MOTION, /* by the low word of its time */
    STREAM_SCROLLING,
    STREAM_TOUCHES,  /* by the serial of their beginning */
    STREAM_GESTURES, /* the touches, or releases of a button, that must tap nothing */
    STREAM_COUNT,
};

enum {
    WAYLAND_MAX_WINDOWS = 32
};

struct wayland_seats {
    struct wl_display *display;
    struct wl_event_queue *queue;
    struct wl_proxy *registry;
    struct wl_proxy *relative_pointers;
    struct wayland_seat *first;
    struct hidden_ranges streams[STREAM_COUNT];
    /* Of the surface under the pointer, in its own units; 0 until known. */
    atomic_int width;
    atomic_int height;
    /* The newest surfaces that have a HUD. */
    uintptr_t windows[WAYLAND_MAX_WINDOWS];
    size_t window_count;
    bool is_weston;
};

bool wayland_seats_init(struct wayland_seats *seats, struct wl_display *display,
                        struct wl_event_queue *queue, struct error *error);
void wayland_seats_finish(struct wayland_seats *seats);

void wayland_seats_add_window(struct wayland_seats *seats, uintptr_t surface);
bool wayland_seats_have_window(const struct wayland_seats *seats, uintptr_t surface);

/* After each dispatch. Says whether there is a touch screen. */
bool wayland_seats_follow_touch(struct wayland_seats *seats);
