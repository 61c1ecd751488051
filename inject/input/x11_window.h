/* The app's X11 window, and what the window manager asks of it. */
#pragma once

#include "inject/input/route.h"
#include "inject/input/x11_library.h"

/* NULL for the default. */
const char *x11_display_name(const struct native_window *window);

/* The outermost window of the app's that holds `window`; 0 if this server has no such window. */
xcb_window_t x11_top_level(xcb_connection_t *connection, xcb_window_t window);

/*
 * Pings go to the app's connection, where vhud cannot answer them, so a frozen window says that it
 * takes none. Returns whether that changed anything.
 */
bool x11_set_takes_pings(xcb_connection_t *connection, xcb_window_t window, bool takes_pings);

/* Whether a close request waits in the app's queue. It stays there. */
bool x11_has_close_request(xcb_connection_t *connection, const struct native_window *window);

xcb_cursor_t x11_create_arrow(xcb_connection_t *connection);

/* An unseen window over all of `window`, which takes the pointer there and nowhere else. */
xcb_window_t x11_raise_shield(xcb_connection_t *connection, xcb_window_t window,
                              xcb_cursor_t cursor);

bool x11_translate(xcb_connection_t *connection, xcb_window_t to, struct pointer_place *place);

/* 0 if the server has no XInput. */
int x11_input_opcode(xcb_connection_t *connection);

/* Tells the app that all of the window needs drawing. Nothing on the screen changes. */
void x11_expose(xcb_connection_t *connection, xcb_window_t window);
