#include "inject/input/x11_window.h"

#include <X11/Xlib.h>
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

static void *look_up_in_xlib(const char *name) {
    static struct app_library xlib = {"libX11.so.6"};
    return symbol_in_app_library(&xlib, name);
}

bool x11_has_close_request(xcb_connection_t *connection, const struct native_window *window) {
    if (window->kind != NATIVE_XLIB || !window->display) {
        return false;
    }
    struct search search = {find_atom(connection, "WM_DELETE_WINDOW")};
    XEvent unused;
    if (search.delete_window) {
        SYMBOL_ONCE(look_up_in_xlib, XCheckIfEvent)
        (window->display, &unused, note_close_request, (XPointer)&search);
    }
    return search.found;
}
