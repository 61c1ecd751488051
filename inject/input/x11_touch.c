#include "inject/input/x11_touch.h"

#include "base/number.h"
#include "base/real_time.h"
#include "inject/input/server_grabs.h"
#include "inject/input/touch.h"

#include <X11/extensions/XI2.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* The server numbers touches from 1. */
    POINTERS_ID = 0,
    WATCH_INTERVAL_MS = 200,
    /* Short enough to see the gap between two taps. */
    PRESSED_WATCH_INTERVAL_MS = 20,
};

static struct xinput_screens find_screens(struct x11_input *input) {
    struct xinput_screens screens = xinput_find_screens(input->connection, &input->xinput);
    input->touch.has_screen = screens.count > 0;
    /* The server has a keyboard even if the machine has none. */
    touch_note_devices(input->touch.has_screen, true);
    return screens;
}

void x11_touch_init(struct x11_input *input) {
    xinput_select(input->connection, &input->xinput, input->root, XIAllDevices,
                  XI_HierarchyChangedMask);
    find_screens(input);
}

static struct touch describe(uint32_t id, uint32_t time, xcb_window_t window, double x, double y) {
    return (struct touch){id, time, {window, x, y}, x, y};
}

static xcb_query_pointer_reply_t *query_pointer(const struct x11_input *input,
                                                xcb_window_t window) {
    return x11.xcb_query_pointer_reply(input->connection,
                                       x11.xcb_query_pointer(input->connection, window), NULL);
}

/* Another window may cover the corner. */
static bool has_pointer(const struct x11_input *input) {
    xcb_window_t window = input->root;
    while (window && window != input->top_level) {
        xcb_query_pointer_reply_t *pointer = query_pointer(input, window);
        window = pointer ? pointer->child : XCB_NONE;
        free(pointer);
    }
    return window != XCB_NONE;
}

/* The app's events up to its finger's press stay its own, however late it reads them. */
static void note_gesture(struct x11_input *input, bool is_complete) {
    if (is_complete && keyboard_is_held() && !input->input_window) {
        input->taken_at = input->touch.touched_at;
        input->touch.gesture_at = input->touch.touched_at;
    }
}

static void follow_press(struct x11_input *input, const xcb_query_pointer_reply_t *pointer,
                         int64_t now_ns) {
    struct x11_touch *touch = &input->touch;
    struct touch finger =
        describe(POINTERS_ID, 0, input->top_level, pointer->win_x, pointer->win_y);
    if (touch->is_watched) {
        touch_move(&finger);
    } else if (!touch->is_pressed && !touch->is_in_apps_events && !input->input_window &&
               !keyboard_is_exclusive() && touch_is_in_corner(&finger) && has_pointer(input) &&
               find_screens(input).has_pointer) {
        touch->is_watched = true;
        x11_ask_for_time(input->connection, input->clock, X11_TIME_TOUCHED);
        touch_begin(&finger);
    }
    /* The app may be slow to read a finger's end, but the pointer shows it. */
    if (touch_is_in_corner(&finger)) {
        note_gesture(input, touch_catch_up(now_ns));
    }
}

static void follow_release(struct x11_input *input) {
    if (input->touch.is_watched) {
        input->touch.is_watched = false;
        touch_cancel(POINTERS_ID);
    }
    /* The input window waits for the HUD's fingers, and the end of one may have been lost. */
    if (input->input_window && !keyboard_is_exclusive()) {
        touch_cancel_all();
    }
}

int x11_touch_watch(struct x11_input *input, int longest_ms) {
    struct x11_touch *touch = &input->touch;
    int64_t now_ns = real_time_ns();
    if (!touch->has_screen && !touch->is_pressed) {
        return longest_ms;
    }
    if (now_ns >= touch->watch_due_ns) {
        xcb_query_pointer_reply_t *pointer =
            server_grabs_exist() ? NULL : query_pointer(input, input->top_level);
        bool is_pressed = pointer && pointer->same_screen && (pointer->mask & XCB_BUTTON_MASK_1);
        if (is_pressed) {
            follow_press(input, pointer, now_ns);
        } else {
            follow_release(input);
        }
        free(pointer);
        touch->is_pressed = is_pressed;
        touch->watch_due_ns =
            now_ns + (is_pressed ? PRESSED_WATCH_INTERVAL_MS : WATCH_INTERVAL_MS) * NS_PER_MS;
    }
    return MIN_OF(number_ceil(ns_to_ms(touch->watch_due_ns - now_ns)), longest_ms);
}

void x11_touch_take(struct x11_input *input) {
    if (input->xinput.has_touch) {
        xinput_select(input->connection, &input->xinput, input->input_window, XIAllMasterDevices,
                      XI_TouchBeginMask | XI_TouchUpdateMask | XI_TouchEndMask);
    }
}

/* The touch that moves the pointer is one that began with no other finger down. */
static bool is_first_finger(const struct xinput_event *event) {
    return event->type == XI_TouchBegin && (event->flags & XITouchEmulatingPointer);
}

static void report(struct x11_input *input, const struct xinput_event *event, xcb_window_t window) {
    struct touch finger =
        describe(event->detail, event->time, window, (double)event->position[0] / XINPUT_FIXED_ONE,
                 (double)event->position[1] / XINPUT_FIXED_ONE);
    if (is_first_finger(event)) {
        touch_cancel_all();
    }
    if (event->type == XI_TouchBegin) {
        touch_begin(&finger);
    } else if (event->type == XI_TouchUpdate) {
        note_gesture(input, touch_move(&finger));
    } else if (event->type == XI_TouchEnd) {
        note_gesture(input, touch_end(finger.id, finger.time_ms));
    }
}

/* From a screen whose driver sends no touches. */
static bool report_pointer(struct x11_input *input, const xcb_button_press_event_t *event) {
    struct x11_touch *touch = &input->touch;
    struct touch finger =
        describe(POINTERS_ID, event->time, input->top_level, event->event_x, event->event_y);
    bool is_first_button = event->detail == XCB_BUTTON_INDEX_1;
    if (event->response_type == XCB_BUTTON_PRESS && is_first_button) {
        touch->is_pointer = touch->has_screen && find_screens(input).has_pointer;
        if (touch->is_pointer) {
            touch->is_watched = false;
            touch_begin(&finger);
        }
        return touch->is_pointer;
    }
    if (touch->is_pointer && event->response_type == XCB_MOTION_NOTIFY) {
        touch_move(&finger);
        return true;
    }
    if (touch->is_pointer && event->response_type == XCB_BUTTON_RELEASE && is_first_button) {
        touch->is_pointer = false;
        touch_end(finger.id, finger.time_ms);
        return true;
    }
    return false;
}

bool x11_touch_handle(struct x11_input *input, const xcb_generic_event_t *event) {
    const struct xinput_event *device = xinput_event_of(&input->xinput, event);
    if (!device) {
        return report_pointer(input, (const xcb_button_press_event_t *)event);
    }
    if (device->type == XI_HierarchyChanged) {
        find_screens(input);
    } else {
        report(input, device, input->top_level);
    }
    return true;
}

bool x11_touch_is_event(const struct xinput_event *event) {
    return event && event->type >= XI_TouchBegin && event->type <= XI_RawTouchEnd;
}

/* A touch's raw events and its physical device's are copies with the same number. */
bool x11_touch_hides(struct x11_input *input, const struct xinput_event *event) {
    struct hidden_ranges *touches = &input->touch.hidden;
    if ((event->type == XI_TouchBegin || event->type == XI_RawTouchBegin) &&
        !hidden_ranges_have_reached(touches, event->detail)) {
        hidden_ranges_add(touches, event->detail, x11_input_was_holding(input, event->time));
    }
    bool is_hidden = hidden_ranges_contain(touches, event->detail);
    if (event->type > XI_TouchEnd || event->device == event->source) {
        return is_hidden;
    }
    bool has_corner = event->window == input->top_level;
    if (!is_hidden && is_first_finger(event)) {
        input->touch.is_in_apps_events = has_corner;
        input->touch.touched_at = event->time;
    }
    if (event->type != XI_TouchBegin ||
        (is_hidden == keyboard_is_exclusive() && (is_hidden || has_corner))) {
        report(input, event, event->window);
    } else if (!is_first_finger(event)) {
        touch_spoil_gesture();
    }
    return is_hidden;
}

static void move_outside(xcb_button_press_event_t *core, struct xinput_event *device) {
    if (!device) {
        core->root_x = (int16_t)(core->root_x - core->event_x + TOUCH_OUTSIDE);
        core->root_y = (int16_t)(core->root_y - core->event_y + TOUCH_OUTSIDE);
        core->event_x = TOUCH_OUTSIDE;
        core->event_y = TOUCH_OUTSIDE;
    }
    for (size_t axis = 0; device && axis < 2; axis++) {
        device->root_position[axis] += TOUCH_OUTSIDE * XINPUT_FIXED_ONE - device->position[axis];
        device->position[axis] = TOUCH_OUTSIDE * XINPUT_FIXED_ONE;
    }
}

/* Qt and SDL go by the last motion, and not by where the end is. */
static xcb_generic_event_t *copy_as_motion(const xcb_generic_event_t *end,
                                           const struct xinput_event *device) {
    size_t size = sizeof *end + (device ? device->length * sizeof(uint32_t) : 0);
    xcb_generic_event_t *motion = malloc(size);
    if (!motion) {
        return NULL;
    }
    memcpy(motion, end, size);
    if (!device) {
        motion->response_type = XCB_MOTION_NOTIFY;
        ((xcb_motion_notify_event_t *)motion)->detail = XCB_MOTION_NORMAL;
    } else if (device->type == XI_TouchEnd) {
        ((struct xinput_event *)motion)->type = XI_TouchUpdate;
    } else {
        ((struct xinput_event *)motion)->type = XI_Motion;
        ((struct xinput_event *)motion)->detail = 0;
    }
    return motion;
}

/* XInput numbers a button's events as the core protocol does. */
xcb_generic_event_t *x11_touch_pass(struct x11_input *input, xcb_generic_event_t *event) {
    struct x11_touch *touch = &input->touch;
    struct xinput_event *device = xinput_event_of(&input->xinput, event);
    xcb_button_press_event_t *core = (xcb_button_press_event_t *)event;
    unsigned type = device ? device->type : core->response_type;
    xcb_timestamp_t gesture_at = touch->gesture_at;
    bool is_after_gesture =
        gesture_at && (int32_t)((device ? device->time : core->time) - gesture_at) > 0;
    bool is_touch = x11_touch_is_event(device);
    if (type == XCB_BUTTON_PRESS) {
        touch->is_in_apps_events = false;
    }
    if (is_after_gesture && (type == XCB_BUTTON_PRESS || (is_touch && type == XI_TouchBegin))) {
        touch->gesture_at = 0;
    } else if (is_after_gesture &&
               (type == XCB_BUTTON_RELEASE || (is_touch && type == XI_TouchEnd))) {
        move_outside(core, device);
        return copy_as_motion(event, device);
    }
    return NULL;
}
