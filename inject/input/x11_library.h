/* XCB, opened when an X11 window is first seen. */
#pragma once

#include "base/symbol.h"

#include <xcb/xcb.h>
#include <xcb/xcbext.h>
#include <xcb/xkb.h>
#include <xkbcommon/xkbcommon-x11.h>

#define XCB_FUNCTIONS(X)                                                                           \
    X(xcb_connect)                                                                                 \
    X(xcb_disconnect)                                                                              \
    X(xcb_connection_has_error)                                                                    \
    X(xcb_get_file_descriptor)                                                                     \
    X(xcb_get_setup)                                                                               \
    X(xcb_flush)                                                                                   \
    X(xcb_poll_for_event)                                                                          \
    X(xcb_poll_for_queued_event)                                                                   \
    X(xcb_query_keymap)                                                                            \
    X(xcb_query_keymap_reply)                                                                      \
    X(xcb_query_pointer)                                                                           \
    X(xcb_query_pointer_reply)                                                                     \
    X(xcb_warp_pointer_checked)                                                                    \
    X(xcb_query_tree_children)                                                                     \
    X(xcb_setup_roots_iterator)                                                                    \
    X(xcb_send_request)                                                                            \
    X(xcb_wait_for_reply)                                                                          \
    X(xcb_request_check)                                                                           \
    X(xcb_query_tree)                                                                              \
    X(xcb_query_tree_reply)                                                                        \
    X(xcb_change_window_attributes)                                                                \
    X(xcb_grab_key)                                                                                \
    X(xcb_grab_key_checked)                                                                        \
    X(xcb_ungrab_key)                                                                              \
    X(xcb_send_event)                                                                              \
    X(xcb_intern_atom)                                                                             \
    X(xcb_intern_atom_reply)                                                                       \
    X(xcb_change_property)                                                                         \
    X(xcb_get_geometry)                                                                            \
    X(xcb_get_geometry_reply)                                                                      \
    X(xcb_generate_id)                                                                             \
    X(xcb_create_window)                                                                           \
    X(xcb_destroy_window)                                                                          \
    X(xcb_map_window)                                                                              \
    X(xcb_open_font)                                                                               \
    X(xcb_create_glyph_cursor)                                                                     \
    X(xcb_query_extension)                                                                         \
    X(xcb_query_extension_reply)                                                                   \
    X(xcb_translate_coordinates)                                                                   \
    X(xcb_translate_coordinates_reply)

#define XCB_XKB_FUNCTIONS(X)                                                                       \
    X(xcb_xkb_per_client_flags)                                                                    \
    X(xcb_xkb_per_client_flags_reply)                                                              \
    X(xcb_xkb_select_events)

#define XKB_X11_FUNCTIONS(X)                                                                       \
    X(xkb_x11_setup_xkb_extension)                                                                 \
    X(xkb_x11_get_core_keyboard_device_id)                                                         \
    X(xkb_x11_keymap_new_from_device)

extern struct x11_library {
    XCB_FUNCTIONS(SYMBOL_FIELD)
    XCB_XKB_FUNCTIONS(SYMBOL_FIELD)
    XKB_X11_FUNCTIONS(SYMBOL_FIELD)
} x11;

bool x11_load_library(struct error *error);
