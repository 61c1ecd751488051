/* vhud's own wl_touch of one seat. */
#pragma once

#include "inject/input/wayland_seat.h"

struct wayland_touch {
    struct wayland_seats *seats;
    uint32_t seat_name;
    bool has_screen;
    struct wl_proxy *device; /* NULL while having one would change what the app gets */
    uint32_t newest_serial;  /* of a finger that came down */
    /* Its answer comes after every event that the compositor had sent by `sync_ns`. */
    struct wl_proxy *sync;
    int64_t sync_ns;
    /* For a finger that the compositor turns into the pointer. */
    uint32_t motion_time;
    bool is_emulated;
    bool has_made_gesture;
};

/* Whether the seat should have `device` just now. */
bool wayland_touch_is_wanted(const struct wayland_touch *touch);

/* The dispatcher of `device`, whose implementation is the wayland_touch. */
int wayland_touch_on_event(const void *data, void *target, uint32_t opcode,
                           const struct wl_message *message, union wl_argument *values);

/* For the events of vhud's own pointer, once that has moved. */
void wayland_touch_on_motion(struct wayland_touch *touch, uint32_t time);
void wayland_touch_on_button(struct wayland_touch *touch, uint32_t serial, uint32_t time,
                             bool is_pressed);

/* Asks the compositor whether a finger that seems to be held is still down. True if it has. */
bool wayland_touch_check_gesture(struct wayland_touch *touch);

void wayland_touch_finish(struct wayland_touch *touch);
