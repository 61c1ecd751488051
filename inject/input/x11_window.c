#include "inject/input/x11_window.h"

#include "base/array.h"
#include "base/number.h"
#include "inject/input/xlib.h"

#include <X11/cursorfont.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

const char *x11_display_name(const struct native_window *window) {
    return window->kind == NATIVE_XLIB && window->display ? DisplayString(window->display) : NULL;
}

xcb_window_t x11_top_level(xcb_connection_t *connection, xcb_window_t window, xcb_window_t *root) {
    uint32_t client_bits = ~x11.xcb_get_setup(connection)->resource_id_mask;
    for (;;) {
        xcb_query_tree_reply_t *tree =
            x11.xcb_query_tree_reply(connection, x11.xcb_query_tree(connection, window), NULL);
        if (!tree) {
            return XCB_NONE;
        }
        xcb_window_t parent = tree->parent;
        *root = tree->root;
        free(tree);
        if ((parent & client_bits) != (window & client_bits)) {
            return window;
        }
        window = parent;
    }
}

size_t x11_list_children(xcb_connection_t *connection, xcb_window_t window, xcb_window_t *children,
                         size_t capacity) {
    xcb_query_tree_reply_t *tree =
        x11.xcb_query_tree_reply(connection, x11.xcb_query_tree(connection, window), NULL);
    size_t count = tree ? MIN_OF((size_t)tree->children_len, capacity) : 0;
    if (count) {
        memcpy(children, x11.xcb_query_tree_children(tree), count * sizeof *children);
    }
    free(tree);
    return count;
}

static xcb_atom_t find_atom(xcb_connection_t *connection, const char *name) {
    xcb_intern_atom_reply_t *reply = x11.xcb_intern_atom_reply(
        connection, x11.xcb_intern_atom(connection, false, (uint16_t)strlen(name), name), NULL);
    xcb_atom_t atom = reply ? reply->atom : XCB_NONE;
    free(reply);
    return atom;
}

struct x11_protocols x11_find_protocols(xcb_connection_t *connection) {
    return (struct x11_protocols){
        .type = find_atom(connection, "WM_PROTOCOLS"),
        .close = find_atom(connection, "WM_DELETE_WINDOW"),
        .ping = find_atom(connection, "_NET_WM_PING"),
    };
}

void x11_answer_ping(xcb_connection_t *connection, xcb_window_t root,
                     xcb_client_message_event_t ping) {
    ping.response_type = XCB_CLIENT_MESSAGE;
    ping.window = root;
    x11.xcb_send_event(connection, false, root,
                       XCB_EVENT_MASK_SUBSTRUCTURE_NOTIFY | XCB_EVENT_MASK_SUBSTRUCTURE_REDIRECT,
                       (const char *)&ping);
}

/* Not through XCheckIfEvent, which reads, and so may call the app's handlers. */
size_t x11_list_queued_messages(const struct native_window *window,
                                xcb_client_message_event_t *messages, size_t capacity) {
    Display *display = window->display;
    size_t count = 0;
    if (window->kind != NATIVE_XLIB || !display) {
        return 0;
    }
    LockDisplay(display);
    for (const _XQEvent *queued = display->head; queued && count < capacity;
         queued = queued->next) {
        const XClientMessageEvent *event = &queued->event.xclient;
        if (event->type != ClientMessage) {
            continue;
        }
        xcb_client_message_event_t *message = &messages[count++];
        *message = (xcb_client_message_event_t){XCB_CLIENT_MESSAGE, (uint8_t)event->format,
                                                .window = (xcb_window_t)event->window,
                                                .type = (xcb_atom_t)event->message_type};
        for (size_t i = 0; i < COUNT_OF(event->data.l); i++) {
            message->data.data32[i] = (uint32_t)event->data.l[i];
        }
    }
    UnlockDisplay(display);
    return count;
}

xcb_window_t x11_create_clock(xcb_connection_t *connection, xcb_window_t root) {
    xcb_window_t clock = x11.xcb_generate_id(connection);
    x11.xcb_create_window(connection, 0, clock, root, 0, 0, 1, 1, 0, XCB_WINDOW_CLASS_INPUT_ONLY,
                          XCB_COPY_FROM_PARENT, XCB_CW_EVENT_MASK,
                          &(uint32_t){XCB_EVENT_MASK_PROPERTY_CHANGE});
    return clock;
}

void x11_ask_for_time(xcb_connection_t *connection, xcb_window_t clock, xcb_atom_t property) {
    x11.xcb_change_property(connection, XCB_PROP_MODE_REPLACE, clock, property, XCB_ATOM_STRING,
                            CHAR_BIT, 0, NULL);
}

xcb_cursor_t x11_create_arrow(xcb_connection_t *connection) {
    static const char name[] = "cursor";
    const uint16_t full = UINT16_MAX;
    xcb_font_t font = x11.xcb_generate_id(connection);
    xcb_cursor_t cursor = x11.xcb_generate_id(connection);
    x11.xcb_open_font(connection, font, sizeof name - 1, name);
    x11.xcb_create_glyph_cursor(connection, cursor, font, font, XC_left_ptr, XC_left_ptr + 1, 0, 0,
                                0, full, full, full);
    return cursor;
}

xcb_window_t x11_create_input_window(xcb_connection_t *connection, xcb_window_t window,
                                     xcb_cursor_t cursor) {
    const uint32_t events = XCB_EVENT_MASK_BUTTON_PRESS | XCB_EVENT_MASK_BUTTON_RELEASE |
                            XCB_EVENT_MASK_POINTER_MOTION | XCB_EVENT_MASK_ENTER_WINDOW |
                            XCB_EVENT_MASK_LEAVE_WINDOW;
    xcb_window_t input_window = x11.xcb_generate_id(connection);
    x11.xcb_create_window(connection, 0, input_window, window, 0, 0, INT16_MAX / 2, INT16_MAX / 2,
                          0, XCB_WINDOW_CLASS_INPUT_ONLY, XCB_COPY_FROM_PARENT,
                          XCB_CW_OVERRIDE_REDIRECT | XCB_CW_EVENT_MASK, (uint32_t[]){true, events});
    x11.xcb_change_window_attributes(connection, input_window, XCB_CW_CURSOR, &cursor);
    x11.xcb_map_window(connection, input_window);
    return input_window;
}

bool x11_translate(xcb_connection_t *connection, xcb_window_t to,
                   struct pointer_position *position) {
    if (position->window == to) {
        return true;
    }
    xcb_translate_coordinates_reply_t *reply = x11.xcb_translate_coordinates_reply(
        connection,
        x11.xcb_translate_coordinates(connection, (xcb_window_t)position->window, to,
                                      (int16_t)position->x, (int16_t)position->y),
        NULL);
    if (!reply) {
        return false;
    }
    *position = (struct pointer_position){to, reply->dst_x, reply->dst_y};
    free(reply);
    return true;
}

void x11_expose(xcb_connection_t *connection, xcb_window_t window) {
    xcb_get_geometry_reply_t *size =
        x11.xcb_get_geometry_reply(connection, x11.xcb_get_geometry(connection, window), NULL);
    if (!size) {
        return;
    }
    union {
        char bytes[32];
        xcb_expose_event_t expose;
    } event = {{0}};
    event.expose = (xcb_expose_event_t){XCB_EXPOSE, .window = window, .width = size->width,
                                        .height = size->height};
    x11.xcb_send_event(connection, false, window, XCB_EVENT_MASK_EXPOSURE, event.bytes);
    x11.xcb_flush(connection);
    free(size);
}
