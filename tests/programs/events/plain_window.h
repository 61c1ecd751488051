/* An X11 window of 800x600 with an EGL context, whose events are left to the caller. */
#pragma once

#include <stdbool.h>
#include <xcb/xcb.h>

/* EGL goes through `xlib_display` if there is one. */
xcb_window_t plain_window_open(xcb_connection_t *connection, void *xlib_display, uint32_t events);

/* Draws a frame, and rests a little. */
void plain_window_present(void);
