/*
 * While the app holds a grab, the server sends it input that vhud's own grabs cannot take, and raw
 * events ignore grabs altogether. These are caught as Xlib reads them from the app's connection.
 */
#pragma once

#include "inject/input/xlib.h"

#include <xcb/xcb.h>

/* Says whether to keep a key, button or motion event from the app. They share this layout. */
typedef bool xlib_filter_judge(Display *display, const xcb_key_press_event_t *event);

/* Lasts as long as the display. `input_opcode` is that of XInput, or 0. */
void xlib_filter_install(Display *display, int input_opcode, xlib_filter_judge *judge);
