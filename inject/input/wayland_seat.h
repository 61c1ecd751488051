/* vhud's own keyboards and pointers on the app's connection. Their events arrive on `queue`. */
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
    STREAM_COUNT,
};

struct wayland_seats {
    struct wl_proxy *registry;
    struct wl_proxy *relative_pointers;
    struct wayland_seat *first;
    struct hidden_ranges streams[STREAM_COUNT];
    /* Of the surface under the pointer, in its own units; 0 until known. */
    atomic_int width;
    atomic_int height;
};

bool wayland_seats_init(struct wayland_seats *seats, struct wl_display *display,
                        struct wl_event_queue *queue, struct error *error);
void wayland_seats_finish(struct wayland_seats *seats);
