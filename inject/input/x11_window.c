#include "inject/input/x11_window.h"

#include "inject/input/xlib.h"

#include <X11/cursorfont.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_PROTOCOLS = 32
};

const char *x11_display_name(const struct native_window *window) {
    return window->kind == NATIVE_XLIB && window->display ? DisplayString(window->display) : NULL;
}

xcb_window_t x11_top_level(xcb_connection_t *connection, xcb_window_t window) {
    uint32_t client_bits = ~x11.xcb_get_setup(connection)->resource_id_mask;
    for (;;) {
        xcb_query_tree_reply_t *tree =
            x11.xcb_query_tree_reply(connection, x11.xcb_query_tree(connection, window), NULL);
        if (!tree) {
            return XCB_NONE;
        }
        xcb_window_t parent = tree->parent;
        free(tree);
        if ((parent & client_bits) != (window & client_bits)) {
            return window;
        }
        window = parent;
    }
}

static xcb_atom_t find_atom(xcb_connection_t *connection, const char *name) {
    xcb_intern_atom_reply_t *reply = x11.xcb_intern_atom_reply(
        connection, x11.xcb_intern_atom(connection, true, (uint16_t)strlen(name), name), NULL);
    xcb_atom_t atom = reply ? reply->atom : XCB_NONE;
    free(reply);
    return atom;
}

bool x11_set_takes_pings(xcb_connection_t *connection, xcb_window_t window, bool takes_pings) {
    xcb_atom_t property = find_atom(connection, "WM_PROTOCOLS");
    xcb_atom_t ping = find_atom(connection, "_NET_WM_PING");
    xcb_get_property_reply_t *reply = x11.xcb_get_property_reply(
        connection,
        x11.xcb_get_property(connection, false, window, property, XCB_ATOM_ATOM, 0, MOST_PROTOCOLS),
        NULL);
    if (!reply || !ping || reply->bytes_after) {
        free(reply);
        return false;
    }
    const xcb_atom_t *before = x11.xcb_get_property_value(reply);
    xcb_atom_t after[MOST_PROTOCOLS + 1] = {ping};
    uint32_t count = takes_pings;
    for (uint32_t i = 0; i < reply->value_len; i++) {
        if (before[i] != ping) {
            after[count++] = before[i];
        }
    }
    bool changes = count != reply->value_len;
    if (changes) {
        x11.xcb_change_property(connection, XCB_PROP_MODE_REPLACE, window, property, XCB_ATOM_ATOM,
                                32, count, after);
    }
    free(reply);
    return changes;
}

struct search {
    Atom delete_window;
    bool found;
};

static Bool note_close_request(Display *display, XEvent *event, XPointer data) {
    (void)display;
    struct search *search = (struct search *)data;
    search->found |=
        event->type == ClientMessage && (Atom)event->xclient.data.l[0] == search->delete_window;
    return False;
}

bool x11_has_close_request(xcb_connection_t *connection, const struct native_window *window) {
    if (window->kind != NATIVE_XLIB || !window->display) {
        return false;
    }
    struct search search = {find_atom(connection, "WM_DELETE_WINDOW")};
    XEvent unused;
    XLIB(XCheckIfEvent)
    (window->display, &unused, note_close_request, (XPointer)&search);
    return search.delete_window && search.found;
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

xcb_window_t x11_raise_shield(xcb_connection_t *connection, xcb_window_t window,
                              xcb_cursor_t cursor) {
    const uint32_t events = XCB_EVENT_MASK_BUTTON_PRESS | XCB_EVENT_MASK_BUTTON_RELEASE |
                            XCB_EVENT_MASK_POINTER_MOTION | XCB_EVENT_MASK_ENTER_WINDOW |
                            XCB_EVENT_MASK_LEAVE_WINDOW;
    xcb_window_t shield = x11.xcb_generate_id(connection);
    x11.xcb_create_window(connection, 0, shield, window, 0, 0, INT16_MAX / 2, INT16_MAX / 2, 0,
                          XCB_WINDOW_CLASS_INPUT_ONLY, XCB_COPY_FROM_PARENT,
                          XCB_CW_OVERRIDE_REDIRECT | XCB_CW_EVENT_MASK, (uint32_t[]){true, events});
    x11.xcb_change_window_attributes(connection, shield, XCB_CW_CURSOR, &cursor);
    x11.xcb_map_window(connection, shield);
    return shield;
}

bool x11_translate(xcb_connection_t *connection, xcb_window_t to, struct pointer_place *place) {
    if (place->window == to) {
        return true;
    }
    xcb_translate_coordinates_reply_t *reply = x11.xcb_translate_coordinates_reply(
        connection,
        x11.xcb_translate_coordinates(connection, (xcb_window_t)place->window, to,
                                      (int16_t)place->x, (int16_t)place->y),
        NULL);
    if (!reply) {
        return false;
    }
    *place = (struct pointer_place){to, reply->dst_x, reply->dst_y};
    free(reply);
    return true;
}

int x11_input_opcode(xcb_connection_t *connection) {
    static const char name[] = "XInputExtension";
    xcb_query_extension_reply_t *reply = x11.xcb_query_extension_reply(
        connection, x11.xcb_query_extension(connection, sizeof name - 1, name), NULL);
    int opcode = reply && reply->present ? reply->major_opcode : 0;
    free(reply);
    return opcode;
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
