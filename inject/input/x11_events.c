/* The grabs are asynchronous: a synchronous one would freeze the desktop if the app were stopped.
 */
#include "inject/input/x11_events.h"

#include "base/array.h"
#include "inject/input/touch.h"
#include "inject/input/x11_pointer.h"
#include "inject/input/x11_touch.h"

#include <limits.h>
#include <linux/input-event-codes.h>
#include <stdlib.h>

static bool is_controls_key(struct x11_input *input, uint32_t code) {
    pthread_mutex_lock(&input->lock);
    keymap_set_modifiers(&input->keymap, 0, 0);
    uint32_t symbol = keymap_translate(&input->keymap, code).symbols[0];
    pthread_mutex_unlock(&input->lock);
    return symbol == keyboard_controls_key();
}

static bool grab_controls_key(struct x11_input *input) {
    static const uint16_t locks[] = {0, XCB_MOD_MASK_LOCK, XCB_MOD_MASK_2,
                                     XCB_MOD_MASK_LOCK | XCB_MOD_MASK_2};
    const xcb_setup_t *setup = x11.xcb_get_setup(input->connection);
    bool grabbed = true;
    for (uint32_t code = setup->min_keycode; code <= setup->max_keycode; code++) {
        bool is_wanted = is_controls_key(input, code);
        for (size_t i = 0; is_wanted && i < COUNT_OF(locks); i++) {
            xcb_generic_error_t *refusal = x11.xcb_request_check(
                input->connection,
                x11.xcb_grab_key_checked(input->connection, false, input->top_level, locks[i],
                                         (xcb_keycode_t)code, XCB_GRAB_MODE_ASYNC,
                                         XCB_GRAB_MODE_ASYNC));
            grabbed = grabbed && !refusal;
            free(refusal);
        }
    }
    return grabbed;
}

/* A key that the app has seen go down would repeat into the grab, and lose its release there. */
static void leave_keys_to_app(xcb_connection_t *connection) {
    xcb_query_keymap_reply_t *down =
        x11.xcb_query_keymap_reply(connection, x11.xcb_query_keymap(connection), NULL);
    for (uint32_t code = 0; down && code < X11_KEY_CODES; code++) {
        if (down->keys[code / CHAR_BIT] & 1U << code % CHAR_BIT) {
            keyboard_leave_to_app(code);
        }
    }
    free(down);
}

static void take_input(struct x11_input *input) {
    xcb_connection_t *connection = input->connection;
    x11.xcb_grab_key(connection, false, input->top_level, XCB_MOD_MASK_ANY, XCB_GRAB_ANY,
                     XCB_GRAB_MODE_ASYNC, XCB_GRAB_MODE_ASYNC);
    /* F9 brings its own time, and ends any other key's repeats. */
    if (!keyboard_is_held()) {
        x11_ask_for_time(connection, input->clock, X11_TIME_TAKEN);
        leave_keys_to_app(connection);
    }
    input->input_window = x11_create_input_window(connection, input->top_level, input->arrow);
    x11_touch_take(input);
    xcb_query_pointer_reply_t *pointer = x11.xcb_query_pointer_reply(
        connection, x11.xcb_query_pointer(connection, input->root), NULL);
    if (pointer) {
        /* Or an app that polls would take each tap for the gesture's finger. */
        uint16_t hidden = input->touch.is_watched ? XCB_BUTTON_MASK_1 : 0;
        x11_pointer_hold(pointer->root_x, pointer->root_y, pointer->mask & ~hidden);
    }
    free(pointer);
}

void x11_input_restore_pointer(struct x11_input *input) {
    xcb_connection_t *connection = input->connection;
    struct x11_pointer position;
    do {
        position = x11_pointer_get();
        if (position.is_held && x11_pointer_needs_restoring()) {
            free(x11.xcb_request_check(
                connection,
                x11.xcb_warp_pointer_checked(connection, XCB_NONE, input->root, 0, 0, 0, 0,
                                             (int16_t)position.x, (int16_t)position.y)));
        }
    } while (!x11_pointer_release_at(position));
}

/* The hold ends when the server's time arrives, since until then motion is the HUD's. */
static void give_input_back(struct x11_input *input) {
    xcb_connection_t *connection = input->connection;
    input->is_giving_back = true;
    x11_input_restore_pointer(input);
    x11.xcb_destroy_window(connection, input->input_window);
    x11_ask_for_time(connection, input->clock, X11_TIME_GIVEN_BACK);
    input->input_window = XCB_NONE;
    x11.xcb_ungrab_key(connection, XCB_GRAB_ANY, input->top_level, XCB_MOD_MASK_ANY);
    grab_controls_key(input);
    keyboard_forget_apps_keys();
}

bool x11_input_lags_keyboard(const struct x11_input *input) {
    return input->input_window ? !keyboard_is_exclusive() && !touch_is_hidden()
                               : keyboard_is_exclusive();
}

void x11_input_follow_keyboard(struct x11_input *input) {
    if (!x11_input_lags_keyboard(input)) {
        return;
    }
    if (input->input_window) {
        give_input_back(input);
    } else {
        take_input(input);
    }
    x11.xcb_flush(input->connection);
}

static void note_time(struct x11_input *input, const xcb_property_notify_event_t *event) {
    if (event->state == XCB_PROPERTY_NEW_VALUE && event->atom == X11_TIME_TAKEN) {
        input->taken_at = event->time;
    } else if (event->state == XCB_PROPERTY_NEW_VALUE && event->atom == X11_TIME_GIVEN_BACK) {
        input->given_back_at = event->time;
        input->is_giving_back = false;
    } else if (event->state == XCB_PROPERTY_NEW_VALUE && event->atom == X11_TIME_TOUCHED) {
        input->touch.touched_at = event->time;
    }
}

static void load_keymap(struct x11_input *input) {
    int32_t device = x11.xkb_x11_get_core_keyboard_device_id(input->connection);
    struct xkb_keymap *map = x11.xkb_x11_keymap_new_from_device(
        input->keymap.context, input->connection, device, XKB_KEYMAP_COMPILE_NO_FLAGS);
    pthread_mutex_lock(&input->lock);
    keymap_replace(&input->keymap, map);
    pthread_mutex_unlock(&input->lock);
}

static bool hides_press(struct x11_input *input, const xcb_key_press_event_t *event) {
    pthread_mutex_lock(&input->lock);
    keymap_set_modifiers(&input->keymap, event->state & 0xff, event->state >> X11_LAYOUT_SHIFT & 3);
    struct key_press press = keymap_translate(&input->keymap, event->detail);
    pthread_mutex_unlock(&input->lock);
    return keyboard_press(&press);
}

static void handle_key(struct x11_input *input, xcb_key_press_event_t *event) {
    bool was_exclusive = keyboard_is_exclusive();
    bool is_hidden;
    if (event->response_type == XCB_KEY_PRESS) {
        is_hidden = hides_press(input, event);
        input->grabbing_key = input->grabbing_key ? input->grabbing_key : event->detail;
    } else {
        is_hidden = keyboard_release(event->detail);
        if (event->detail == input->grabbing_key) {
            input->grabbing_key = 0;
            keyboard_release_all();
        }
    }
    if (!was_exclusive && keyboard_is_exclusive()) {
        input->taken_at = event->time;
    }
    /* A grab takes every key while it lasts, and the app must not be left with one stuck down. */
    if (!is_hidden) {
        x11.xcb_send_event(input->connection, false, input->top_level, XCB_EVENT_MASK_NO_EVENT,
                           (const char *)event);
        x11.xcb_flush(input->connection);
    }
}

static bool hides_pointer_event(const xcb_key_press_event_t *event, xcb_window_t window) {
    enum {
        WHEEL_UP = 4,
        WHEEL_DOWN = 5,
    };
    bool is_press = event->response_type == XCB_BUTTON_PRESS;
    pointer_move((struct pointer_position){window, event->event_x, event->event_y});
    if (!is_press && event->response_type != XCB_BUTTON_RELEASE) {
        return keyboard_is_exclusive();
    }
    if (is_press && (event->detail == WHEEL_UP || event->detail == WHEEL_DOWN)) {
        pointer_scroll(event->detail == WHEEL_UP ? -1 : 1);
    }
    return pointer_button(BTN_LEFT + event->detail - 1, is_press);
}

static void handle_event(struct x11_input *input, xcb_generic_event_t *event) {
    uint8_t type = event->response_type;
    if (type == XCB_KEY_PRESS || type == XCB_KEY_RELEASE) {
        handle_key(input, (xcb_key_press_event_t *)event);
    } else if (type >= XCB_BUTTON_PRESS && type <= XCB_ENTER_NOTIFY) {
        hides_pointer_event((xcb_key_press_event_t *)event, input->top_level);
    } else if (type == XCB_LEAVE_NOTIFY) {
        pointer_move((struct pointer_position){0});
    } else if (type == XCB_PROPERTY_NOTIFY) {
        note_time(input, (xcb_property_notify_event_t *)event);
    } else if (type == input->xkb_event) {
        load_keymap(input);
    }
}

void x11_input_handle(struct x11_input *input, xcb_generic_event_t *event) {
    if (!x11_touch_handle(input, event)) {
        handle_event(input, event);
    }
    x11_input_follow_keyboard(input);
}

/* Unless the app has asked otherwise, a repeat is a release and a press at the same time. */
static bool filter_key(struct x11_input *input, const xcb_key_press_event_t *event) {
    bool is_release = event->response_type == XCB_KEY_RELEASE;
    bool is_hidden = is_release && keyboard_release(event->detail);
    bool is_huds = is_hidden || (is_release && keyboard_is_exclusive());
    pthread_mutex_lock(&input->lock);
    input->last_release = is_huds ? *event : input->last_release;
    bool is_repeat =
        event->detail == input->last_release.detail && event->time == input->last_release.time;
    pthread_mutex_unlock(&input->lock);
    if (is_release) {
        return is_hidden;
    }
    return is_repeat ? keyboard_consume(event->detail) : hides_press(input, event);
}

/* The server's time wraps around. */
static bool is_no_later(xcb_timestamp_t time, xcb_timestamp_t mark) {
    const uint32_t day_ms = 24 * 60 * 60 * 1000;
    return mark && mark - time < day_ms;
}

bool x11_input_was_holding(const struct x11_input *input, xcb_timestamp_t time) {
    return !is_no_later(time + 1, input->taken_at) &&
           (keyboard_is_exclusive() || input->input_window || input->is_giving_back ||
            is_no_later(time, input->given_back_at));
}

bool x11_input_hides(struct x11_input *input, const xcb_key_press_event_t *event) {
    uint8_t type = event->response_type;
    if (is_no_later(event->time, input->taken_at)) {
        return false;
    }
    if (type <= XCB_KEY_RELEASE) {
        return filter_key(input, event);
    }
    bool is_hidden = hides_pointer_event(event, event->event) ||
                     (type != XCB_BUTTON_RELEASE && x11_input_was_holding(input, event->time));
    if (is_hidden && type == XCB_BUTTON_PRESS) {
        pointer_consume(BTN_LEFT + event->detail - 1);
    }
    return is_hidden;
}

static bool set_up_xkb(struct x11_input *input, struct error *error) {
    const uint32_t no_fake_releases = XCB_XKB_PER_CLIENT_FLAG_DETECTABLE_AUTO_REPEAT;
    const uint16_t events = XCB_XKB_EVENT_TYPE_NEW_KEYBOARD_NOTIFY | XCB_XKB_EVENT_TYPE_MAP_NOTIFY;
    const uint16_t map_parts = XCB_XKB_MAP_PART_KEY_TYPES | XCB_XKB_MAP_PART_KEY_SYMS;
    xcb_connection_t *connection = input->connection;
    if (!x11.xkb_x11_setup_xkb_extension(connection, XKB_X11_MIN_MAJOR_XKB_VERSION,
                                         XKB_X11_MIN_MINOR_XKB_VERSION, 0, NULL, NULL,
                                         &input->xkb_event, NULL)) {
        return FAIL(error, "the X server has no XKB");
    }
    free(x11.xcb_xkb_per_client_flags_reply(
        connection,
        x11.xcb_xkb_per_client_flags(connection, XCB_XKB_ID_USE_CORE_KBD, no_fake_releases,
                                     no_fake_releases, 0, 0, 0),
        NULL));
    x11.xcb_xkb_select_events(connection, XCB_XKB_ID_USE_CORE_KBD, events, 0, events, map_parts,
                              map_parts, NULL);
    load_keymap(input);
    return input->keymap.state || FAIL(error, "the X server sent no keymap");
}

bool x11_input_init(struct x11_input *input, struct error *error) {
    input->arrow = x11_create_arrow(input->connection);
    input->clock = x11_create_clock(input->connection, input->root);
    input->xinput = xinput_init(input->connection);
    x11_touch_init(input);
    return keymap_init(&input->keymap, error) && set_up_xkb(input, error) &&
           (grab_controls_key(input) ||
            FAIL(
                error,
                "%s is already grabbed on the app's window; the setting key.controls gives another",
                binding_cap("controls").text));
}
