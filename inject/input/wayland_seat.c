#include "inject/input/wayland_seat.h"

#include "base/number.h"
#include "inject/input/touch.h"
#include "inject/input/wayland_touch.h"

#include <linux/input-event-codes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    SEAT_VERSION = 5,
    RELATIVE_DESTROY = 0,
    RELATIVE_GET_POINTER = 1,
};

/* The protocol relative-pointer-unstable-v1. A locked pointer sends no other motion. */
static const struct wl_interface *no_types[6];
static const struct wl_message relative_requests[] = {{"destroy", "", no_types},
                                                      {"get_relative_pointer", "no", no_types}};
static const struct wl_message relative_events[] = {{"relative_motion", "uuffff", no_types}};
static const struct wl_interface relative_manager_interface = {
    "zwp_relative_pointer_manager_v1", 1, 2, relative_requests, 0, NULL};
static const struct wl_interface relative_pointer_interface = {
    "zwp_relative_pointer_v1", 1, 1, relative_requests, 1, relative_events};

struct wayland_seat {
    struct wayland_seats *seats;
    struct wayland_seat *next;
    uint32_t name;
    uint32_t version;
    struct wl_proxy *seat;
    struct wl_proxy *keyboard;
    struct wl_proxy *pointer;
    struct wl_proxy *relative_pointer;
    uintptr_t pointer_surface;
    /* Since the pointer's last frame. */
    bool has_moved;
    double relative_motion[2];
    struct keymap keymap;
    struct wayland_touch touch;
};

static void load_keymap(struct wayland_seat *seat, uint32_t format, int fd, uint32_t size) {
    char *text = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
    if (text != MAP_FAILED) {
        if (format == WL_KEYBOARD_KEYMAP_FORMAT_XKB_V1) {
            keymap_replace_from_text(&seat->keymap, text, size);
        }
        munmap(text, size);
    }
    close(fd);
}

static void handle_key(struct wayland_seat *seat, uint32_t serial, uint32_t key, uint32_t state) {
    struct key_press press = keymap_translate(&seat->keymap, key + KEYMAP_EVDEV_OFFSET);
    bool is_release = state == WL_KEYBOARD_KEY_STATE_RELEASED;
    hidden_ranges_add(&seat->seats->streams[STREAM_KEYS], serial,
                      is_release ? keyboard_release(press.code) : keyboard_press(&press));
}

static int on_keyboard_event(const void *data, void *target, uint32_t opcode,
                             const struct wl_message *message, union wl_argument *values) {
    (void)target;
    (void)opcode;
    struct wayland_seat *seat = (struct wayland_seat *)data;
    if (strcmp(message->name, "keymap") == 0) {
        load_keymap(seat, values[0].u, values[1].h, values[2].u);
    } else if (strcmp(message->name, "key") == 0) {
        handle_key(seat, values[0].u, values[2].u, values[3].u);
    } else if (strcmp(message->name, "modifiers") == 0) {
        keymap_set_modifiers(&seat->keymap, values[1].u | values[2].u | values[3].u, values[4].u);
    } else if (strcmp(message->name, "leave") == 0) {
        keyboard_release_all();
    }
    return 0;
}

static void move_pointer(const struct wayland_seat *seat, wl_fixed_t x, wl_fixed_t y) {
    pointer_move((struct pointer_position){seat->pointer_surface, wl_fixed_to_double(x),
                                           wl_fixed_to_double(y)});
}

static int on_relative_motion(const void *data, void *target, uint32_t opcode,
                              const struct wl_message *message, union wl_argument *values) {
    (void)target;
    (void)opcode;
    (void)message;
    struct wayland_seat *seat = (struct wayland_seat *)data;
    hidden_ranges_add(&seat->seats->streams[STREAM_RELATIVE_MOTION], values[1].u,
                      keyboard_is_exclusive());
    seat->relative_motion[0] += wl_fixed_to_double(values[2].f);
    seat->relative_motion[1] += wl_fixed_to_double(values[3].f);
    return 0;
}

/* The compositor keeps a locked pointer still, so the HUD's own goes by the relative motion. */
static void end_pointer_frame(struct wayland_seat *seat) {
    struct pointer_position position = pointer_get_position();
    const double *motion = seat->relative_motion;
    if (!seat->has_moved && (motion[0] != 0 || motion[1] != 0) && keyboard_is_exclusive() &&
        seat->seats->width > 0) {
        position.x = CLAMP(position.x + motion[0], 0, seat->seats->width - 1);
        position.y = CLAMP(position.y + motion[1], 0, seat->seats->height - 1);
        pointer_move(position);
    }
    seat->has_moved = false;
    memset(seat->relative_motion, 0, sizeof seat->relative_motion);
}

static int on_pointer_event(const void *data, void *target, uint32_t opcode,
                            const struct wl_message *message, union wl_argument *values) {
    (void)target;
    (void)opcode;
    const double units_per_notch = 15;
    struct wayland_seat *seat = (struct wayland_seat *)data;
    struct hidden_ranges *streams = seat->seats->streams;
    if (strcmp(message->name, "enter") == 0) {
        seat->pointer_surface = (uintptr_t)values[1].o;
        move_pointer(seat, values[2].f, values[3].f);
        seat->touch.motion_time = 0;
    } else if (strcmp(message->name, "leave") == 0) {
        pointer_move((struct pointer_position){0});
    } else if (strcmp(message->name, "motion") == 0) {
        move_pointer(seat, values[1].f, values[2].f);
        seat->has_moved = true;
        wayland_touch_on_motion(&seat->touch, values[0].u);
        hidden_ranges_add(&streams[STREAM_MOTION], values[0].u, keyboard_is_exclusive());
    } else if (strcmp(message->name, "frame") == 0) {
        end_pointer_frame(seat);
    } else if (strcmp(message->name, "button") == 0) {
        hidden_ranges_add(&streams[STREAM_BUTTONS], values[0].u,
                          pointer_button(values[2].u, values[3].u));
        if (values[2].u == BTN_LEFT) {
            wayland_touch_on_button(&seat->touch, values[0].u, values[1].u, values[3].u);
        }
    } else if (strcmp(message->name, "axis") == 0) {
        bool is_vertical = values[1].u == WL_POINTER_AXIS_VERTICAL_SCROLL;
        double notches = is_vertical ? wl_fixed_to_double(values[2].f) / units_per_notch : 0;
        hidden_ranges_add(&streams[STREAM_SCROLLING], values[0].u, pointer_scroll(notches));
    }
    return 0;
}

static void release(struct wl_proxy *proxy, bool can_tell_server, uint32_t opcode) {
    if (proxy && can_tell_server) {
        WAYLAND(wl_proxy_marshal)(proxy, opcode);
    }
    if (proxy) {
        WAYLAND(wl_proxy_destroy)(proxy);
    }
}

static void release_keyboard(struct wayland_seat *seat) {
    release(seat->keyboard, seat->version >= WL_KEYBOARD_RELEASE_SINCE_VERSION,
            WL_KEYBOARD_RELEASE);
    seat->keyboard = NULL;
    keyboard_release_all();
}

static void release_pointer(struct wayland_seat *seat) {
    release(seat->relative_pointer, true, RELATIVE_DESTROY);
    seat->relative_pointer = NULL;
    release(seat->pointer, seat->version >= WL_POINTER_RELEASE_SINCE_VERSION, WL_POINTER_RELEASE);
    seat->pointer = NULL;
}

static struct wl_proxy *get_device(struct wayland_seat *seat, uint32_t request,
                                   const char *interface, wl_dispatcher_func_t on_event,
                                   const void *data) {
    struct wl_proxy *device = WAYLAND(wl_proxy_marshal_constructor)(
        seat->seat, request, wayland_look_up(interface), NULL);
    if (device) {
        WAYLAND(wl_proxy_add_dispatcher)(device, on_event, data, NULL);
    }
    return device;
}

static void get_relative_pointer(struct wayland_seat *seat) {
    if (!seat->pointer || seat->relative_pointer || !seat->seats->relative_pointers) {
        return;
    }
    seat->relative_pointer =
        WAYLAND(wl_proxy_marshal_constructor)(seat->seats->relative_pointers, RELATIVE_GET_POINTER,
                                              &relative_pointer_interface, NULL, seat->pointer);
    if (seat->relative_pointer) {
        WAYLAND(wl_proxy_add_dispatcher)(seat->relative_pointer, on_relative_motion, seat, NULL);
    }
}

static void release_touch(struct wayland_seat *seat) {
    if (seat->touch.device) {
        release(seat->touch.device, seat->version >= WL_TOUCH_RELEASE_SINCE_VERSION,
                WL_TOUCH_RELEASE);
        seat->touch.device = NULL;
        touch_cancel_all();
    }
}

/* True if it has made a request. */
static bool follow_touch(struct wayland_seat *seat) {
    struct wayland_touch *touch = &seat->touch;
    if (wayland_touch_is_wanted(touch) == (touch->device != NULL)) {
        return wayland_touch_check_gesture(touch);
    }
    if (touch->device) {
        release_touch(seat);
    } else {
        touch->device = get_device(seat, WL_SEAT_GET_TOUCH, "wl_touch_interface",
                                   wayland_touch_on_event, touch);
    }
    return true;
}

bool wayland_seats_follow_touch(struct wayland_seats *seats) {
    bool has_screen = false;
    bool has_keyboard = false;
    for (struct wayland_seat *seat = seats->first; seat; seat = seat->next) {
        has_screen |= seat->touch.has_screen;
        has_keyboard |= seat->keyboard != NULL;
        if (follow_touch(seat)) {
            WAYLAND(wl_display_flush)(seats->display);
        }
    }
    touch_note_devices(has_screen, has_keyboard);
    return has_screen;
}

static int on_seat_event(const void *data, void *target, uint32_t opcode,
                         const struct wl_message *message, union wl_argument *values) {
    (void)target;
    (void)opcode;
    struct wayland_seat *seat = (struct wayland_seat *)data;
    if (strcmp(message->name, "capabilities") != 0) {
        return 0;
    }
    if (!(values[0].u & WL_SEAT_CAPABILITY_KEYBOARD)) {
        release_keyboard(seat);
    } else if (!seat->keyboard) {
        seat->keyboard = get_device(seat, WL_SEAT_GET_KEYBOARD, "wl_keyboard_interface",
                                    on_keyboard_event, seat);
    }
    if (!(values[0].u & WL_SEAT_CAPABILITY_POINTER)) {
        release_pointer(seat);
    } else if (!seat->pointer) {
        seat->pointer =
            get_device(seat, WL_SEAT_GET_POINTER, "wl_pointer_interface", on_pointer_event, seat);
    }
    get_relative_pointer(seat);
    if (!(values[0].u & WL_SEAT_CAPABILITY_TOUCH)) {
        release_touch(seat);
        wayland_touch_finish(&seat->touch);
    }
    seat->touch.has_screen = values[0].u & WL_SEAT_CAPABILITY_TOUCH;
    return 0;
}

static void destroy_seat(struct wayland_seat *seat) {
    release_keyboard(seat);
    release_pointer(seat);
    release_touch(seat);
    wayland_touch_finish(&seat->touch);
    release(seat->seat, seat->version >= WL_SEAT_RELEASE_SINCE_VERSION, WL_SEAT_RELEASE);
    keymap_finish(&seat->keymap);
    free(seat);
}

static void add_seat(struct wayland_seats *seats, uint32_t name, uint32_t version) {
    struct wayland_seat *seat = calloc(1, sizeof *seat);
    struct error ignored; /* wayland_seats_init has already tried xkbcommon */
    if (!seat) {
        return;
    }
    *seat = (struct wayland_seat){seats, seats->first, name, MIN_OF(version, SEAT_VERSION)};
    seat->touch = (struct wayland_touch){seats, name};
    if (keymap_init(&seat->keymap, &ignored)) {
        seat->seat = WAYLAND(wl_proxy_marshal_constructor_versioned)(
            seats->registry, WL_REGISTRY_BIND, wayland_look_up("wl_seat_interface"), seat->version,
            name, "wl_seat", seat->version, NULL);
    }
    if (!seat->seat) {
        destroy_seat(seat);
        return;
    }
    WAYLAND(wl_proxy_add_dispatcher)(seat->seat, on_seat_event, seat, NULL);
    seats->first = seat;
}

static void remove_seat(struct wayland_seats *seats, uint32_t name) {
    struct wayland_seat **link = &seats->first;
    while (*link && (*link)->name != name) {
        link = &(*link)->next;
    }
    struct wayland_seat *seat = *link;
    if (seat) {
        *link = seat->next;
        destroy_seat(seat);
    }
}

static int on_registry_event(const void *data, void *target, uint32_t opcode,
                             const struct wl_message *message, union wl_argument *values) {
    (void)target;
    (void)opcode;
    struct wayland_seats *seats = (struct wayland_seats *)data;
    if (strcmp(message->name, "global_remove") == 0) {
        remove_seat(seats, values[0].u);
    } else if (strcmp(values[1].s, "wl_seat") == 0) {
        add_seat(seats, values[0].u, values[2].u);
    } else if (strcmp(values[1].s, relative_manager_interface.name) == 0 &&
               !seats->relative_pointers) {
        seats->relative_pointers = WAYLAND(wl_proxy_marshal_constructor_versioned)(
            seats->registry, WL_REGISTRY_BIND, &relative_manager_interface, 1, values[0].u,
            relative_manager_interface.name, 1, NULL);
    } else if (strncmp(values[1].s, "weston_", strlen("weston_")) == 0) {
        seats->is_weston = true;
    }
    return 0;
}

bool wayland_seats_have_window(const struct wayland_seats *seats, uintptr_t surface) {
    for (size_t i = 0; i < MIN_OF(seats->window_count, (size_t)WAYLAND_MAX_WINDOWS); i++) {
        if (seats->windows[i] == surface) {
            return true;
        }
    }
    return false;
}

void wayland_seats_add_window(struct wayland_seats *seats, uintptr_t surface) {
    if (surface && !wayland_seats_have_window(seats, surface)) {
        seats->windows[seats->window_count++ % WAYLAND_MAX_WINDOWS] = surface;
    }
}

bool wayland_seats_init(struct wayland_seats *seats, struct wl_display *display,
                        struct wl_event_queue *queue, struct error *error) {
    *seats = (struct wayland_seats){display, queue};
    struct keymap trial;
    if (!keymap_init(&trial, error)) {
        return false;
    }
    keymap_finish(&trial);
    seats->registry =
        wayland_ask_display(display, queue, WL_DISPLAY_GET_REGISTRY, "wl_registry_interface");
    if (!seats->registry) {
        return FAIL(error, "the Wayland connection is broken");
    }
    WAYLAND(wl_proxy_add_dispatcher)(seats->registry, on_registry_event, seats, NULL);
    /* One for the seats, and one for their devices. */
    WAYLAND(wl_display_roundtrip_queue)(display, queue);
    WAYLAND(wl_display_roundtrip_queue)(display, queue);
    return true;
}

void wayland_seats_finish(struct wayland_seats *seats) {
    while (seats->first) {
        remove_seat(seats, seats->first->name);
    }
    release(seats->relative_pointers, true, RELATIVE_DESTROY);
    seats->relative_pointers = NULL;
    release(seats->registry, false, 0);
    seats->registry = NULL;
}
