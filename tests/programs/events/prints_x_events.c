/*
 * Prints its window's messages and keys, and ends on a close request. The argument is the way that
 * it reads them:
 *   xlib, xcb                between frames
 *   xlib-thread, xcb-thread  on a thread that waits for them, as Qt does
 *   xcb-grab                 between frames, as XInput events under a grab of its own
 *   xlib-buttons             between frames, with the pointer's presses
 *   xcb-touch                between frames, with its touches
 *   xcb-touch-grab           the same, under a grab of its own
 */
#include "tests/programs/events/plain_window.h"

#include <X11/Xlib-xcb.h>
#include <err.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xcb/xinput.h>

enum {
    EVDEV_TO_X11 = 8,
    CORE_POINTER = 2,
    CORE_KEYBOARD = 3,
};

static Display *display;
static xcb_connection_t *connection;
static xcb_atom_t close_request;
static atomic_bool is_closed;

static void handle_message(uint32_t protocol, uint32_t number) {
    if (protocol == close_request) {
        is_closed = true;
    } else {
        printf("message %u\n", number);
    }
}

static void handle_input(unsigned type, unsigned detail) {
    if (type == XCB_KEY_PRESS || type == XCB_KEY_RELEASE) {
        printf("key %u %s\n", detail - EVDEV_TO_X11, type == XCB_KEY_PRESS ? "down" : "up");
    } else if (type == XCB_MOTION_NOTIFY) {
        puts("motion");
    }
}

static void handle_touch(const xcb_input_touch_begin_event_t *touch) {
    static const char *const names[] = {"down", "move", "up"};
    printf("%s %d %d\n", names[touch->event_type - XCB_INPUT_TOUCH_BEGIN], touch->event_x >> 16,
           touch->event_y >> 16);
}

static bool read_by_xlib(bool waits) {
    XEvent event;
    if (!waits && !XPending(display)) {
        return false;
    }
    XNextEvent(display, &event);
    if (event.type == ClientMessage) {
        handle_message(event.xclient.data.l[0], event.xclient.data.l[1]);
    } else if (event.type == ButtonPress || event.type == ButtonRelease) {
        printf("%s %d %d\n", event.type == ButtonPress ? "down" : "up", event.xbutton.x,
               event.xbutton.y);
    } else {
        handle_input(event.type, event.xkey.keycode);
    }
    return true;
}

static bool read_by_xcb(bool waits) {
    xcb_generic_event_t *event = (waits ? xcb_wait_for_event : xcb_poll_for_event)(connection);
    if (!event) {
        return false;
    }
    unsigned type = event->response_type & 0x7f;
    if (type == XCB_CLIENT_MESSAGE) {
        const uint32_t *words = ((xcb_client_message_event_t *)event)->data.data32;
        handle_message(words[0], words[1]);
    } else if (type == XCB_GE_GENERIC) {
        const xcb_input_key_press_event_t *input = (xcb_input_key_press_event_t *)event;
        if (input->event_type >= XCB_INPUT_TOUCH_BEGIN) {
            handle_touch((xcb_input_touch_begin_event_t *)event);
        } else {
            handle_input(input->event_type, input->detail);
        }
    } else {
        handle_input(type, ((xcb_key_press_event_t *)event)->detail);
    }
    free(event);
    return true;
}

static bool read_event(bool waits) {
    return display ? read_by_xlib(waits) : read_by_xcb(waits);
}

static void *wait_for_events(void *unused) {
    while (!is_closed && read_event(true)) {
    }
    return unused;
}

static void grab(xcb_window_t window, xcb_input_device_id_t device, uint32_t events) {
    xcb_input_xi_grab_device_reply_t *reply = xcb_input_xi_grab_device_reply(
        connection,
        xcb_input_xi_grab_device(connection, window, XCB_CURRENT_TIME, XCB_NONE, device,
                                 XCB_GRAB_MODE_ASYNC, XCB_GRAB_MODE_ASYNC, false, 1, &events),
        NULL);
    if (!reply || reply->status != XCB_GRAB_STATUS_SUCCESS) {
        errx(1, "no grab");
    }
    free(reply);
}

static void ask_for_touches(xcb_window_t window, bool grabs) {
    const struct {
        xcb_input_event_mask_t header;
        uint32_t events;
    } mask = {{XCB_INPUT_DEVICE_ALL_MASTER, 1},
              XCB_INPUT_XI_EVENT_MASK_TOUCH_BEGIN | XCB_INPUT_XI_EVENT_MASK_TOUCH_UPDATE |
                  XCB_INPUT_XI_EVENT_MASK_TOUCH_END};
    if (xcb_request_check(
            connection, xcb_input_xi_select_events_checked(connection, window, 1, &mask.header))) {
        errx(1, "no touches");
    }
    if (grabs) {
        grab(window, CORE_POINTER, mask.events);
    }
}

static xcb_atom_t find_atom(const char *name) {
    xcb_intern_atom_reply_t *reply = xcb_intern_atom_reply(
        connection, xcb_intern_atom(connection, false, strlen(name), name), NULL);
    xcb_atom_t atom = reply->atom;
    free(reply);
    return atom;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        errx(1, "needs a way");
    }
    XInitThreads();
    display = strstr(argv[1], "xlib") ? XOpenDisplay(NULL) : NULL;
    connection = display ? XGetXCBConnection(display) : xcb_connect(NULL, NULL);
    close_request = find_atom("WM_DELETE_WINDOW");
    uint32_t events = XCB_EVENT_MASK_KEY_PRESS | XCB_EVENT_MASK_KEY_RELEASE;
    if (strstr(argv[1], "buttons")) {
        events |= XCB_EVENT_MASK_BUTTON_PRESS | XCB_EVENT_MASK_BUTTON_RELEASE;
    }
    xcb_window_t window = plain_window_open(connection, display, events);
    free(xcb_input_xi_query_version_reply(connection, xcb_input_xi_query_version(connection, 2, 2),
                                          NULL));
    if (strstr(argv[1], "touch")) {
        ask_for_touches(window, strstr(argv[1], "grab"));
    } else if (strstr(argv[1], "grab")) {
        grab(window, CORE_POINTER, XCB_INPUT_XI_EVENT_MASK_MOTION);
        grab(window, CORE_KEYBOARD,
             XCB_INPUT_XI_EVENT_MASK_KEY_PRESS | XCB_INPUT_XI_EVENT_MASK_KEY_RELEASE);
    }
    pthread_t thread;
    bool has_thread =
        strstr(argv[1], "thread") && pthread_create(&thread, NULL, wait_for_events, NULL) == 0;
    while (!is_closed) {
        plain_window_present();
        while (!has_thread && read_event(false)) {
        }
    }
    if (has_thread) {
        pthread_join(thread, NULL);
    }
    puts("closed");
    return 0;
}
