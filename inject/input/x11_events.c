/* The grabs are asynchronous: a synchronous one would freeze the desktop if the app were stopped.
 */
#include "inject/input/x11_events.h"

#include "base/array.h"

#include <linux/input-event-codes.h>
#include <stdlib.h>

static bool grab_controls_key(struct x11_input *input) {
    static const uint16_t locks[] = {0, XCB_MOD_MASK_LOCK, XCB_MOD_MASK_2,
                                     XCB_MOD_MASK_LOCK | XCB_MOD_MASK_2};
    const xcb_setup_t *setup = x11.xcb_get_setup(input->connection);
    bool grabbed = true;
    keymap_set_modifiers(&input->keymap, 0, 0);
    for (uint32_t code = setup->min_keycode; code <= setup->max_keycode; code++) {
        bool is_wanted =
            keymap_translate(&input->keymap, code).symbols[0] == keyboard_controls_key();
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

void x11_input_follow_keyboard(struct x11_input *input) {
    xcb_connection_t *connection = input->connection;
    if ((input->shield != XCB_NONE) == keyboard_is_exclusive()) {
        return;
    }
    if (input->shield) {
        x11.xcb_destroy_window(connection, input->shield);
        input->shield = XCB_NONE;
        x11.xcb_ungrab_key(connection, XCB_GRAB_ANY, input->top_level, XCB_MOD_MASK_ANY);
        grab_controls_key(input);
    } else {
        x11.xcb_grab_key(connection, false, input->top_level, XCB_MOD_MASK_ANY, XCB_GRAB_ANY,
                         XCB_GRAB_MODE_ASYNC, XCB_GRAB_MODE_ASYNC);
        input->shield = x11_raise_shield(connection, input->top_level, input->arrow);
    }
    x11.xcb_flush(connection);
}

static void load_keymap(struct x11_input *input) {
    int32_t device = x11.xkb_x11_get_core_keyboard_device_id(input->connection);
    keymap_replace(&input->keymap,
                   x11.xkb_x11_keymap_new_from_device(input->keymap.context, input->connection,
                                                      device, XKB_KEYMAP_COMPILE_NO_FLAGS));
}

static bool hides_press(struct x11_input *input, const xcb_key_press_event_t *event) {
    const int layout_shift = 13;
    keymap_set_modifiers(&input->keymap, event->state & 0xff, event->state >> layout_shift & 3);
    struct key_press press = keymap_translate(&input->keymap, event->detail);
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
    input->taken_at = !was_exclusive && keyboard_is_exclusive() ? event->time : input->taken_at;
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
    pointer_move((struct pointer_place){window, event->event_x, event->event_y});
    if (!is_press && event->response_type != XCB_BUTTON_RELEASE) {
        return keyboard_is_exclusive();
    }
    if (is_press && (event->detail == WHEEL_UP || event->detail == WHEEL_DOWN)) {
        pointer_scroll(event->detail == WHEEL_UP ? -1 : 1);
    }
    return pointer_button(BTN_LEFT + event->detail - 1, is_press);
}

void x11_input_handle(struct x11_input *input, xcb_generic_event_t *event) {
    uint8_t type = event->response_type;
    if (type == XCB_KEY_PRESS || type == XCB_KEY_RELEASE) {
        handle_key(input, (xcb_key_press_event_t *)event);
    } else if (type >= XCB_BUTTON_PRESS && type <= XCB_ENTER_NOTIFY) {
        hides_pointer_event((xcb_key_press_event_t *)event, input->top_level);
    } else if (type == XCB_LEAVE_NOTIFY) {
        pointer_move((struct pointer_place){0});
    } else if (type == input->xkb_event) {
        load_keymap(input);
    }
    x11_input_follow_keyboard(input);
}

static bool judge_key(struct x11_input *input, const xcb_key_press_event_t *event) {
    if (event->response_type == XCB_KEY_RELEASE) {
        bool is_hidden = keyboard_release(event->detail);
        input->hidden_release = is_hidden ? *event : input->hidden_release;
        return is_hidden;
    }
    /* Unless the app has asked otherwise, a repeat is a release and a press at the same time. */
    bool is_repeat =
        event->detail == input->hidden_release.detail && event->time == input->hidden_release.time;
    return is_repeat ? keyboard_keep(event->detail) : hides_press(input, event);
}

bool x11_input_judge(struct x11_input *input, const xcb_key_press_event_t *event) {
    /* The app may read only now what it was sent before F9. */
    if (input->taken_at && (int32_t)(event->time - input->taken_at) <= 0) {
        return false;
    }
    bool is_key = event->response_type <= XCB_KEY_RELEASE;
    bool is_hidden = is_key ? judge_key(input, event) : hides_pointer_event(event, event->event);
    x11_input_follow_keyboard(input);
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
    return keymap_init(&input->keymap, error) && set_up_xkb(input, error) &&
           (grab_controls_key(input) ||
            FAIL(
                error,
                "%s is already grabbed on the app's window; the setting key.controls gives another",
                binding_cap("controls").text));
}
