/* The app's X11 window, and what the window manager asks of it. */
#pragma once

#include "inject/input/backend.h"
#include "inject/input/x11_library.h"

/* NULL for the default. */
const char *x11_display_name(const struct native_window *window);

/* The outermost window of the app's that holds `window`; 0 if this server has no such window. */
xcb_window_t x11_top_level(xcb_connection_t *connection, xcb_window_t window, xcb_window_t *root);

size_t x11_list_children(xcb_connection_t *connection, xcb_window_t window, xcb_window_t *children,
                         size_t capacity);

/* The atoms of a window manager's messages. */
struct x11_protocols {
    xcb_atom_t type;
    xcb_atom_t close;
    xcb_atom_t ping;
};

struct x11_protocols x11_find_protocols(xcb_connection_t *connection);
void x11_answer_ping(xcb_connection_t *connection, xcb_window_t root,
                     xcb_client_message_event_t ping);

/* The client messages that Xlib has read and the app has not. They stay in its queue. */
size_t x11_list_queued_messages(const struct native_window *window,
                                xcb_client_message_event_t *messages, size_t capacity);

/* A window that is never shown. The time comes in a PropertyNotify event for `property`. */
xcb_window_t x11_create_clock(xcb_connection_t *connection, xcb_window_t root);
void x11_ask_for_time(xcb_connection_t *connection, xcb_window_t clock, xcb_atom_t property);

xcb_cursor_t x11_create_arrow(xcb_connection_t *connection);

/* An unseen window over all of `window`, which takes the pointer there and nowhere else. */
xcb_window_t x11_create_input_window(xcb_connection_t *connection, xcb_window_t window,
                                     xcb_cursor_t cursor);

bool x11_translate(xcb_connection_t *connection, xcb_window_t to,
                   struct pointer_position *position);

/* Tells the app that all of the window needs drawing. Nothing on the screen changes. */
void x11_expose(xcb_connection_t *connection, xcb_window_t window);
