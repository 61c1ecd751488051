/*
 * Touch on X11. Any selection or grab of vhud's on the app's window would take touches from the app
 * or delay them. So until the HUD has the input, vhud follows the touches that the app reads. If it
 * reads none, vhud watches the pointer, which follows the first finger.
 */
#pragma once

#include "inject/input/x11_events.h"

void x11_touch_init(struct x11_input *input);

/* Looks for the gesture. Returns how soon to call it again; at most `longest_ms`. */
int x11_touch_watch(struct x11_input *input, int longest_ms);

/* Has the input window take touches too. */
void x11_touch_take(struct x11_input *input);

/* For an event on vhud's own connection. False if it has nothing to do with touch. */
bool x11_touch_handle(struct x11_input *input, const xcb_generic_event_t *event);

bool x11_touch_is_event(const struct xinput_event *event);

/* For a touch event that the server has sent to the app. Says whether to keep it from the app. */
bool x11_touch_hides(struct x11_input *input, const struct xinput_event *event);

/*
 * For each event that reaches the app. X11 cannot cancel a touch, so the gesture's is made to end
 * outside the window. Returns the motion that leads there, allocated, and otherwise NULL.
 */
xcb_generic_event_t *x11_touch_pass(struct x11_input *input, xcb_generic_event_t *event);
