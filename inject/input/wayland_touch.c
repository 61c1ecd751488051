#include "inject/input/wayland_touch.h"

#include "base/real_time.h"
#include "inject/input/touch.h"
#include "inject/input/wayland_proxies.h"

#include <string.h>

enum {
    SEAT_SHIFT = 16,
    EMULATED_ID = (1 << SEAT_SHIFT) - 1,
};

/*
 * A compositor such as sway turns a finger into the pointer for a client that has no wl_touch, and
 * would stop doing so for the app if vhud had one. Weston never does it.
 */
bool wayland_touch_is_wanted(const struct wayland_touch *touch) {
    struct wl_display *display = touch->seats->display;
    return touch->has_screen && (touch->seats->is_weston || keyboard_is_exclusive() ||
                                 touch_is_hidden() || wayland_proxies_have(display, PROXY_TOUCH) ||
                                 !wayland_proxies_have(display, PROXY_POINTER));
}

static uint32_t id_of(const struct wayland_touch *touch, int32_t id) {
    return touch->seat_name << SEAT_SHIFT ^ (uint32_t)id;
}

static struct touch describe(const struct wayland_touch *touch, int32_t id, uint32_t time,
                             struct pointer_position position) {
    return (struct touch){
        id_of(touch, id), time,       position,
        position.x,       position.y, !wayland_seats_have_window(touch->seats, position.window)};
}

static struct pointer_position position_of(const void *surface, const union wl_argument *values) {
    return (struct pointer_position){(uintptr_t)surface, wl_fixed_to_double(values[0].f),
                                     wl_fixed_to_double(values[1].f)};
}

static void mark_as_gesture(const struct wayland_touch *touch, uint32_t serial) {
    hidden_ranges_add(&touch->seats->streams[STREAM_GESTURES], serial, true);
    hidden_ranges_add(&touch->seats->streams[STREAM_GESTURES], serial, false);
}

/* No other finger has come down since the gesture's. */
static void note_gesture(struct wayland_touch *touch, bool is_complete) {
    if (is_complete && touch->is_emulated) {
        touch->has_made_gesture = true;
    } else if (is_complete) {
        mark_as_gesture(touch, touch->newest_serial);
    }
}

int wayland_touch_on_event(const void *data, void *target, uint32_t opcode,
                           const struct wl_message *message, union wl_argument *values) {
    (void)target;
    (void)opcode;
    struct wayland_touch *touch = (struct wayland_touch *)data;
    if (strcmp(message->name, "down") == 0) {
        struct touch finger =
            describe(touch, values[3].i, values[1].u, position_of(values[2].o, &values[4]));
        touch->newest_serial = values[0].u;
        hidden_ranges_add(&touch->seats->streams[STREAM_TOUCHES], values[0].u,
                          touch_begin(&finger));
    } else if (strcmp(message->name, "motion") == 0) {
        struct touch finger =
            describe(touch, values[1].i, values[0].u, position_of(NULL, &values[2]));
        note_gesture(touch, touch_move(&finger));
    } else if (strcmp(message->name, "up") == 0) {
        note_gesture(touch, touch_end(id_of(touch, values[2].i), values[1].u));
    } else if (strcmp(message->name, "cancel") == 0) {
        touch_cancel_all();
    }
    return 0;
}

void wayland_touch_on_motion(struct wayland_touch *touch, uint32_t time) {
    touch->motion_time = time;
    if (touch->is_emulated) {
        struct touch finger = describe(touch, EMULATED_ID, time, pointer_get_position());
        note_gesture(touch, touch_move(&finger));
    }
}

/* A finger moves the pointer and presses in one instant, which a mouse seldom does. */
void wayland_touch_on_button(struct wayland_touch *touch, uint32_t serial, uint32_t time,
                             bool is_pressed) {
    if (is_pressed && touch->has_screen && !touch->device && !keyboard_is_exclusive() &&
        (!touch->motion_time || touch->motion_time == time)) {
        struct touch finger = describe(touch, EMULATED_ID, time, pointer_get_position());
        touch->is_emulated = true;
        touch->has_made_gesture = false;
        touch_begin(&finger);
    } else if (touch->is_emulated) {
        note_gesture(touch, touch_end(id_of(touch, EMULATED_ID), time));
        touch->is_emulated = false;
        touch->motion_time = 0;
        if (touch->has_made_gesture) {
            mark_as_gesture(touch, serial);
        }
    }
}

static int on_sync(const void *data, void *target, uint32_t opcode,
                   const struct wl_message *message, union wl_argument *values) {
    (void)opcode;
    (void)message;
    (void)values;
    struct wayland_touch *touch = (struct wayland_touch *)data;
    WAYLAND(wl_proxy_destroy)(target);
    touch->sync = NULL;
    note_gesture(touch, touch_catch_up(touch->sync_ns));
    return 0;
}

/* The finger's end may be waiting on the socket, which only the app reads. */
bool wayland_touch_check_gesture(struct wayland_touch *touch) {
    if (!touch->has_screen || touch->sync || !touch_is_down() || touch_ms_to_gesture(1) > 0) {
        return false;
    }
    touch->sync_ns = real_time_ns();
    touch->sync = wayland_ask_display(touch->seats->display, touch->seats->queue, WL_DISPLAY_SYNC,
                                      "wl_callback_interface");
    if (touch->sync) {
        WAYLAND(wl_proxy_add_dispatcher)(touch->sync, on_sync, touch, NULL);
    }
    return touch->sync != NULL;
}

void wayland_touch_finish(struct wayland_touch *touch) {
    if (touch->sync) {
        WAYLAND(wl_proxy_destroy)(touch->sync);
    }
    if (touch->has_screen) {
        touch_cancel_all();
    }
    *touch = (struct wayland_touch){touch->seats, touch->seat_name};
}
