/*
 * While the app holds a grab, the server sends it input that vhud's own grabs cannot take, and raw
 * events ignore grabs altogether. These are caught as the app reads them.
 */
#pragma once

#include "inject/input/x11_events.h"

/* The window that a key, pointer or touch event is for; 0 for any other event. */
xcb_window_t x11_filter_window_of(const struct x11_input *input, const xcb_generic_event_t *event);

/* As an xcb_event_filter. */
bool x11_filter_hides(struct x11_input *input, xcb_generic_event_t *event,
                      xcb_generic_event_t **first);

/* Clears the keys that are the HUD's in a map of the keys that are down, from code `first` on. */
void x11_filter_keymap(uint8_t *bits, unsigned first);
