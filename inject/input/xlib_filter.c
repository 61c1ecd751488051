#include "inject/input/xlib_filter.h"

#include "base/array.h"
#include "inject/input/keyboard.h"

#include <X11/extensions/XI2proto.h>
#include <pthread.h>

typedef Bool core_reader(Display *display, XEvent *event, xEvent *wire);
typedef Bool cookie_reader(Display *display, XGenericEventCookie *cookie, xEvent *wire);

struct filtered {
    Display *display;
    xlib_filter_judge *judge;
    core_reader *core[MotionNotify + 1];
    cookie_reader *cookie;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ARRAY(struct filtered) displays;

static struct filtered find(const Display *display) {
    struct filtered found = {0};
    pthread_mutex_lock(&lock);
    ARRAY_FOR_EACH (each, &displays) {
        found = each->display == display ? *each : found;
    }
    pthread_mutex_unlock(&lock);
    return found;
}

static Bool read_core_event(Display *display, XEvent *event, xEvent *wire) {
    const uint8_t was_sent = 0x80;
    struct filtered filtered = find(display);
    uint8_t type = wire->u.u.type & ~was_sent;
    bool is_hidden = type == wire->u.u.type && filtered.judge &&
                     filtered.judge(display, (const xcb_key_press_event_t *)wire);
    return filtered.core[type](display, event, wire) && !is_hidden;
}

/* Xlib queues these whatever a reader says, so they are emptied. Releases are left as they are. */
static Bool read_input_cookie(Display *display, XGenericEventCookie *cookie, xEvent *wire) {
    xXIRawEvent *raw = (xXIRawEvent *)wire;
    bool is_press = raw->evtype == XI_RawKeyPress || raw->evtype == XI_RawButtonPress;
    if ((is_press || raw->evtype == XI_RawMotion) && keyboard_is_exclusive()) {
        raw->detail = 0;
        size_t words = raw->length > raw->valuators_len ? raw->length - raw->valuators_len : 0;
        memset((uint32_t *)(raw + 1) + raw->valuators_len, 0, words * sizeof(uint32_t));
    }
    return find(display).cookie(display, cookie, wire);
}

static int forget(Display *display, XExtCodes *codes) {
    (void)codes;
    pthread_mutex_lock(&lock);
    ARRAY_FOR_EACH (each, &displays) {
        each->judge = each->display == display ? NULL : each->judge;
    }
    pthread_mutex_unlock(&lock);
    return 0;
}

/* A closed display's entry serves until its last events are read, and is then used again. */
static bool remember(struct filtered filtered) {
    pthread_mutex_lock(&lock);
    struct filtered *slot = NULL;
    ARRAY_FOR_EACH (each, &displays) {
        slot = each->display == filtered.display ? each : slot;
    }
    slot = slot ? slot : ARRAY_PUSH(&displays);
    if (slot) {
        *slot = filtered;
    }
    pthread_mutex_unlock(&lock);
    return slot != NULL;
}

void xlib_filter_install(Display *display, int input_opcode, xlib_filter_judge *judge) {
    const int opcode_bits = 0x7f;
    if (find(display).judge) {
        return;
    }
    struct filtered filtered = {display, judge};
    for (int type = KeyPress; type <= MotionNotify; type++) {
        filtered.core[type] = display->event_vec[type];
    }
    filtered.cookie = input_opcode ? display->generic_event_vec[input_opcode & opcode_bits] : NULL;
    if (!remember(filtered)) {
        return;
    }
    xlib_on_close(display, forget);
    for (int type = KeyPress; type <= MotionNotify; type++) {
        XLIB(XESetWireToEvent)(display, type, read_core_event);
    }
    if (filtered.cookie) {
        XLIB(XESetWireToEventCookie)(display, input_opcode, read_input_cookie);
    }
}
