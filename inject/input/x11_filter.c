#include "inject/input/x11_filter.h"

#include "inject/input/x11_pointer.h"
#include "inject/input/x11_touch.h"

#include <X11/extensions/XI2.h>
#include <limits.h>

/* XInput numbers these five as the core protocol does. An event that a client sent has none. */
static bool is_device_input(unsigned type) {
    return type >= XCB_KEY_PRESS && type <= XCB_MOTION_NOTIFY;
}

static bool is_crossing(unsigned type) {
    return type == XCB_ENTER_NOTIFY || type == XCB_LEAVE_NOTIFY;
}

xcb_window_t x11_filter_window_of(const struct x11_input *input, const xcb_generic_event_t *event) {
    const struct xinput_event *device = xinput_event_of(&input->xinput, event);
    if (device && device->type >= XI_RawKeyPress && device->type <= XI_RawMotion) {
        return input->root;
    }
    if (device && x11_touch_is_event(device)) {
        return device->type >= XI_RawTouchBegin ? input->root : device->window;
    }
    if (event->response_type == XCB_KEYMAP_NOTIFY) {
        return input->root;
    }
    unsigned type = device ? device->type : event->response_type;
    if (!is_device_input(type) && !is_crossing(type)) {
        return XCB_NONE;
    }
    return device ? device->window : ((const xcb_key_press_event_t *)event)->event;
}

void x11_filter_keymap(uint8_t *bits, unsigned first) {
    for (unsigned code = first; code < X11_KEY_CODES; code++) {
        if (keyboard_hides(code)) {
            bits[(code - first) / CHAR_BIT] &= ~(1U << code % CHAR_BIT);
        }
    }
}

static xcb_key_press_event_t to_core(const struct xinput_event *device) {
    return (xcb_key_press_event_t){
        .response_type = (uint8_t)device->type,
        .detail = (uint8_t)device->detail,
        .time = device->time,
        .event = device->window,
        .event_x = (int16_t)(device->position[0] >> 16),
        .event_y = (int16_t)(device->position[1] >> 16),
        .state = (uint16_t)((device->modifiers[3] & 0xff) | device->layouts[3] << X11_LAYOUT_SHIFT),
    };
}

static bool hides(struct x11_input *input, xcb_generic_event_t *event) {
    if (event->response_type == XCB_KEYMAP_NOTIFY) {
        x11_filter_keymap(((xcb_keymap_notify_event_t *)event)->keys, CHAR_BIT);
        return false;
    }
    const struct xinput_event *device = xinput_event_of(&input->xinput, event);
    const xcb_key_press_event_t *core = (const xcb_key_press_event_t *)event;
    /* A game would take the crossing events of vhud's input window for a jump of the pointer. */
    if (is_crossing(device ? device->type : event->response_type)) {
        return x11_pointer_needs_restoring() &&
               x11_input_was_holding(input, device ? device->time : core->time);
    }
    if (x11_touch_is_event(device)) {
        return x11_touch_hides(input, device);
    }
    if (!device) {
        return x11_input_hides(input, core);
    }
    bool is_raw = !is_device_input(device->type);
    if (!is_raw && device->device != device->source) {
        xcb_key_press_event_t converted = to_core(device);
        return x11_input_hides(input, &converted);
    }
    /* Raw events and a physical device's are copies, so they do not act. Releases all pass. */
    unsigned type = is_raw ? device->type - XI_RawKeyPress + XI_KeyPress : device->type;
    return type != XI_KeyRelease && type != XI_ButtonRelease &&
           x11_input_was_holding(input, device->time);
}

bool x11_filter_hides(struct x11_input *input, xcb_generic_event_t *event,
                      xcb_generic_event_t **first) {
    bool is_hidden = hides(input, event);
    if (!is_hidden) {
        *first = x11_touch_pass(input, event);
    }
    return is_hidden;
}
