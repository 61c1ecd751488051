#include "inject/input/wayland_filter.h"

#include "inject/clock/presentation.h"
#include "inject/input/touch.h"
#include "inject/input/wayland.h"
#include "inject/input/wayland_touch_filter.h"

#include <linux/input-event-codes.h>
#include <string.h>

enum {
    MAX_ARGUMENTS = 7,
    POINTER_MOTION_EVENT = 2,
    TOUCH_MOTION_EVENT = 2,
    TOUCH_FRAME_EVENT = 3,
};

/* As wl_fixed_t, which has 8 bits of fraction. */
static const union wl_argument outside = {.f = TOUCH_OUTSIDE * 256};

/* By signature, so that events newer than vhud's headers reach the app too. */
static void call_listener(void (*const *listener)(void), struct wl_proxy *proxy, uint32_t opcode,
                          const struct wl_message *message, const union wl_argument *values) {
    uintptr_t words[MAX_ARGUMENTS] = {0};
    size_t count = 0;
    for (const char *type = message->signature; *type && count < MAX_ARGUMENTS; type++) {
        if (strchr("sona", *type)) {
            words[count] = (uintptr_t)values[count].o;
        } else {
            words[count] = (uintptr_t)(intptr_t)values[count].i;
        }
        count += strchr("sonaiufh", *type) != NULL;
    }
    typedef void handler(void *, struct wl_proxy *, uintptr_t, uintptr_t, uintptr_t, uintptr_t,
                         uintptr_t, uintptr_t, uintptr_t);
    if (listener[opcode]) {
        ((handler *)listener[opcode])(WAYLAND(wl_proxy_get_user_data)(proxy), proxy, words[0],
                                      words[1], words[2], words[3], words[4], words[5], words[6]);
    }
}

struct event {
    const void *implementation;
    struct wl_proxy *proxy;
    uint32_t opcode;
    const struct wl_message *message;
    union wl_argument *values;
    struct wl_display *display;
    wl_dispatcher_func_t app_dispatcher;
};

static void deliver(const struct event *event) {
    if (event->app_dispatcher) {
        event->app_dispatcher(event->implementation, event->proxy, event->opcode, event->message,
                              event->values);
    } else {
        call_listener(event->implementation, event->proxy, event->opcode, event->message,
                      event->values);
    }
}

/*
 * Another event of the same object, whose interface's messages are an array. False if the app's
 * listener has destroyed the object.
 */
static bool deliver_other(struct event event, uint32_t opcode, union wl_argument *values) {
    event.message = event.message - event.opcode + opcode;
    event.opcode = opcode;
    event.values = values;
    deliver(&event);
    return wayland_proxies_find(event.proxy, &event.display, &event.app_dispatcher);
}

static bool is_named(const struct event *event, const char *name) {
    return strcmp(event->message->name, name) == 0;
}

/* The last motion that was hidden. Without it a click would land where the pointer used to be. */
static THREAD_LOCAL struct {
    struct event event;
    union wl_argument values[3];
} missed_motion;

static void catch_up_with_pointer(const struct wl_proxy *pointer) {
    struct event motion = missed_motion.event;
    if (motion.proxy == pointer) {
        missed_motion.event.proxy = NULL;
        motion.values = missed_motion.values;
        deliver(&motion);
    }
}

static bool hides_motion(const struct event *event) {
    bool hides =
        wayland_hides(event->display, STREAM_MOTION, event->values[0].u, keyboard_is_exclusive());
    missed_motion.event = hides ? *event : (struct event){0};
    memcpy(missed_motion.values, event->values, sizeof missed_motion.values);
    return hides;
}

static bool hides_scrolling(const struct event *event) {
    static THREAD_LOCAL uint32_t last_time;
    if (is_named(event, "axis")) {
        last_time = event->values[0].u;
        return wayland_hides(event->display, STREAM_SCROLLING, last_time, keyboard_is_exclusive());
    }
    /* A wheel's notches carry no time, and come before the event that does. */
    return keyboard_is_exclusive() ||
           wayland_hides_later(event->display, STREAM_SCROLLING, last_time);
}

static bool hides_pointer_event(const struct event *event) {
    const union wl_argument *values = event->values;
    if (is_named(event, "motion")) {
        return hides_motion(event);
    }
    if (is_named(event, "enter") || is_named(event, "leave")) {
        missed_motion.event.proxy = NULL;
        return false;
    }
    bool hides;
    if (is_named(event, "button")) {
        /* The compositor has turned the gesture's finger into this button. */
        if (!values[3].u && wayland_hides(event->display, STREAM_GESTURES, values[0].u, false)) {
            return !deliver_other(*event, POINTER_MOTION_EVENT,
                                  (union wl_argument[]){values[1], outside, outside});
        }
        hides = wayland_hides(event->display, STREAM_BUTTONS, values[0].u,
                              values[3].u && keyboard_is_exclusive());
    } else if (is_named(event, "axis") || is_named(event, "axis_discrete") ||
               is_named(event, "axis_value120")) {
        hides = hides_scrolling(event);
    } else {
        return false;
    }
    if (!hides && !keyboard_is_exclusive()) {
        catch_up_with_pointer(event->proxy);
    }
    return hides;
}

static bool hides_touch(const struct event *event) {
    enum touch_verdict verdict =
        wayland_touch_filter(event->display, event->proxy, event->message->name, event->values);
    /* Not wl_touch.cancel, which SDL 2 ignores. It would tap at the next touch. */
    if (verdict == TOUCH_ENDS_GESTURE) {
        union wl_argument motion[] = {event->values[1], event->values[2], outside, outside};
        return !deliver_other(*event, TOUCH_MOTION_EVENT, motion) ||
               !deliver_other(*event, TOUCH_FRAME_EVENT, motion);
    }
    return verdict == TOUCH_IS_HIDDEN;
}

static bool shifts_timestamp(const struct event *event) {
    union wl_argument *values = event->values;
    if (is_named(event, "presented")) {
        void *const *listener = event->implementation;
        presentation_shift(values[0].u, &values[1].u, &values[2].u,
                           event->app_dispatcher ? (void *)event->app_dispatcher
                                                 : listener[event->opcode]);
    }
    return false;
}

static bool hides_key(const struct event *event) {
    const union wl_argument *values = event->values;
    return is_named(event, "key") &&
           wayland_hides(event->display, STREAM_KEYS, values[0].u,
                         values[2].u == key_fixed_code(keyboard_controls_key()) ||
                             (values[3].u && keyboard_is_exclusive()));
}

static bool hides_relative_motion(const struct event *event) {
    return wayland_hides(event->display, STREAM_RELATIVE_MOTION, event->values[1].u,
                         keyboard_is_exclusive());
}

static bool notes_dispatch(const struct event *event) {
    wayland_proxies_note_dispatched(event->proxy, event->opcode, event->values);
    return false;
}

#define FILTER(name, hides)                                                                        \
    static int name(const void *implementation, void *proxy, uint32_t opcode,                      \
                    const struct wl_message *message, union wl_argument *values) {                 \
        struct event event = {implementation, proxy, opcode, message, values};                     \
        if (wayland_proxies_find(proxy, &event.display, &event.app_dispatcher) &&                  \
            !hides(&event)) {                                                                      \
            deliver(&event);                                                                       \
        }                                                                                          \
        return 0;                                                                                  \
    }

FILTER(filter_keyboard, hides_key)
FILTER(filter_pointer, hides_pointer_event)
FILTER(filter_relative_pointer, hides_relative_motion)
FILTER(filter_touch, hides_touch)
FILTER(filter_presentation, shifts_timestamp)
FILTER(filter_shell, notes_dispatch)

wl_dispatcher_func_t wayland_filter_for(enum proxy_kind kind) {
    switch (kind) {
    case PROXY_KEYBOARD:
        return filter_keyboard;
    case PROXY_POINTER:
        return filter_pointer;
    case PROXY_RELATIVE_POINTER:
        return filter_relative_pointer;
    case PROXY_TOUCH:
        return filter_touch;
    case PROXY_WM_BASE:
    case PROXY_SHELL_SURFACE:
    case PROXY_TOPLEVEL:
        return filter_shell;
    case PROXY_PRESENTATION_FEEDBACK:
        return filter_presentation;
    default:
        return NULL;
    }
}
