/* Taking input from one of the app's top-level windows, on a connection of vhud's own. */
#pragma once

#include "inject/input/hidden_ranges.h"
#include "inject/input/keymap.h"
#include "inject/input/x11_window.h"
#include "inject/input/xinput.h"

#include <pthread.h>

enum {
    X11_KEY_CODES = 256,
    X11_LAYOUT_SHIFT = 13, /* in an event's state */
};

/* For x11_ask_for_time. Any properties will do. */
enum {
    X11_TIME_TAKEN = XCB_ATOM_CUT_BUFFER0,
    X11_TIME_GIVEN_BACK = XCB_ATOM_CUT_BUFFER1,
    X11_TIME_TOUCHED = XCB_ATOM_CUT_BUFFER2,
};

struct x11_touch {
    /* For the thread that uses the connection. */
    bool has_screen;
    bool is_pressed; /* the first button, at the last look */
    bool is_watched; /* by a finger that came down in the corner, and is the app's */
    bool is_pointer; /* a finger is on the input window, and comes as the pointer */
    int64_t watch_due_ns;

    atomic_bool is_in_apps_events;      /* the app's last press came as a touch on the top level */
    _Atomic xcb_timestamp_t touched_at; /* as the app's last finger came down, or soon after */
    _Atomic xcb_timestamp_t gesture_at; /* the same, from the gesture to the app's next press */
    struct hidden_ranges hidden;        /* for the filter, by the touches' numbers */
};

struct x11_input {
    xcb_window_t root;
    xcb_window_t top_level;
    uint8_t xkb_event;
    struct xinput xinput;
    struct x11_touch touch;

    /* For the one thread at a time that uses the connection. */
    xcb_connection_t *connection;
    xcb_cursor_t arrow;
    xcb_window_t clock;
    _Atomic xcb_window_t input_window; /* while the HUD holds the input */
    xcb_keycode_t grabbing_key;        /* a grab lasts until this one is released */

    /* In the server's time, and 0 for never. The app may read an event long after it was sent. */
    _Atomic xcb_timestamp_t taken_at;
    _Atomic xcb_timestamp_t given_back_at;
    atomic_bool is_giving_back; /* the server has yet to say when */

    /* The app's threads take this, so it is never held while waiting for the server. */
    pthread_mutex_t lock;
    struct keymap keymap;
    xcb_key_release_event_t last_release; /* of a key that was the HUD's */
};

bool x11_input_init(struct x11_input *input, struct error *error);

/* For an event on vhud's own connection. */
void x11_input_handle(struct x11_input *input, xcb_generic_event_t *event);

/* Grabs or ungrabs the input, as keyboard_is_exclusive says, once the HUD's fingers are up. */
void x11_input_follow_keyboard(struct x11_input *input);
bool x11_input_lags_keyboard(const struct x11_input *input);

/* Ends the hold on the pointer, and moves it to where a game takes it to be. */
void x11_input_restore_pointer(struct x11_input *input);

/* For an event that the server has sent to the app. Says whether to keep it from the app. */
bool x11_input_hides(struct x11_input *input, const xcb_key_press_event_t *event);

/* Whether the HUD had the input at that time. */
bool x11_input_was_holding(const struct x11_input *input, xcb_timestamp_t time);
