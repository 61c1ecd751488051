/* vhud's own keyboards on the app's connection. Their events arrive on `queue`. */
#pragma once

#include "base/array.h"
#include "inject/input/keymap.h"
#include "inject/input/wayland_library.h"

enum {
    HIDDEN_RUNS = 256
};

struct wayland_seats {
    struct wl_proxy *registry;
    struct wayland_seat *first;
    /* The app's keyboard gets each key with the same serial. These runs of serials were vhud's. */
    struct {
        uint32_t first;
        uint32_t last;
    } hidden[HIDDEN_RUNS];
    size_t run_count;
    bool run_is_open;
    bool has_seen_key;
    uint32_t newest_serial;
};

bool wayland_seats_init(struct wayland_seats *seats, struct wl_display *display,
                        struct wl_event_queue *queue, struct error *error);
void wayland_seats_finish(struct wayland_seats *seats);

/* Whether the app must not see this event of its own keyboard. */
bool wayland_seats_hide_key(const struct wayland_seats *seats, uint32_t serial, uint32_t key,
                            bool is_press);
