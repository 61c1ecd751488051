/* Taking input from one of the app's top-level windows, on a connection of vhud's own. */
#pragma once

#include "inject/input/keymap.h"
#include "inject/input/x11_window.h"

#include <pthread.h>

/* All of it is used under `lock`. */
struct x11_input {
    pthread_mutex_t lock;
    xcb_connection_t *connection;
    xcb_window_t top_level;
    uint8_t xkb_event;
    struct keymap keymap;
    xcb_cursor_t arrow;
    xcb_window_t shield;        /* while the HUD holds the input */
    xcb_keycode_t grabbing_key; /* a grab lasts until this one is released */
    xcb_timestamp_t taken_at;   /* the last F9 that a grab caught; 0 for none */
    xcb_key_release_event_t hidden_release;
};

bool x11_input_init(struct x11_input *input, struct error *error);

/* Grabs or lets go, as keyboard_is_exclusive says. */
void x11_input_follow_keyboard(struct x11_input *input);

/* For an event on vhud's own connection. */
void x11_input_handle(struct x11_input *input, xcb_generic_event_t *event);

/* For one that the server has sent to the app. Says whether to keep it from the app. */
bool x11_input_judge(struct x11_input *input, const xcb_key_press_event_t *event);
