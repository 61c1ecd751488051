/*
 * XCB's ways to read events, which Xlib uses too, to poll the input, to move the pointer and to
 * grab the server.
 */
#include "inject/input/server_grabs.h"
#include "inject/input/x11_filter.h"
#include "inject/input/x11_library.h"
#include "inject/input/x11_pointer.h"
#include "inject/input/xcb_queues.h"
#include "inject/preload/input/forward.h"
#include "inject/preload/tables.h"
#include "profiler/app_waits.h"

#include <stdlib.h>

enum {
    FIXED_ONE = 1 << 16 /* XInput's coordinates are 16.16 fixed point */
};

/* From xcb/xinput.h, so that the build needs no more packages for three functions. */
struct xi_pointer_reply {
    xcb_generic_reply_t header;
    xcb_window_t root;
    xcb_window_t child;
    int32_t root_x;
    int32_t root_y;
    int32_t x;
    int32_t y;
    uint8_t is_on_screen;
    uint16_t button_words;
    uint32_t modifiers[4]; /* base, latched, locked, effective */
    uint8_t layouts[4];
    uint8_t buttons[];
};

struct xi_pointer_reply *xcb_input_xi_query_pointer_reply(xcb_connection_t *connection,
                                                          xcb_void_cookie_t cookie,
                                                          xcb_generic_error_t **error);
typedef xcb_void_cookie_t xi_warp(xcb_connection_t *connection, xcb_window_t from, xcb_window_t to,
                                  int32_t from_x, int32_t from_y, uint16_t width, uint16_t height,
                                  int32_t x, int32_t y, uint16_t device);
xi_warp xcb_input_xi_warp_pointer;
xi_warp xcb_input_xi_warp_pointer_checked;

static xcb_generic_event_t *hook_xcb_wait_for_event(xcb_connection_t *connection) {
    APP_WAIT(APP_WAITS_FOR_EVENTS, NULL);
    return xcb_queues_read(connection, FORWARD(xcb_wait_for_event, CALLER), true);
}

static xcb_generic_event_t *hook_xcb_poll_for_event(xcb_connection_t *connection) {
    return xcb_queues_read(connection, FORWARD(xcb_poll_for_event, CALLER), false);
}

static xcb_generic_event_t *hook_xcb_poll_for_queued_event(xcb_connection_t *connection) {
    return xcb_queues_read(connection, FORWARD(xcb_poll_for_queued_event, CALLER), false);
}

static void hook_xcb_disconnect(xcb_connection_t *connection) {
    xcb_queues_remove(connection);
    bool may_have_grab = connection && server_grabs_exist();
    int fd = may_have_grab ? FORWARD(xcb_get_file_descriptor, CALLER)(connection) : -1;
    FORWARD(xcb_disconnect, CALLER)(connection);
    if (may_have_grab) {
        server_grabs_remove(fd);
    }
}

static xcb_query_pointer_reply_t *hook_xcb_query_pointer_reply(xcb_connection_t *connection,
                                                               xcb_query_pointer_cookie_t cookie,
                                                               xcb_generic_error_t **error) {
    struct x11_pointer before = x11_pointer_begin_query();
    xcb_query_pointer_reply_t *reply =
        FORWARD(xcb_query_pointer_reply, CALLER)(connection, cookie, error);
    if (reply && reply->same_screen) {
        struct x11_pointer seen = x11_pointer_end_query(
            before, (struct x11_pointer){reply->root_x, reply->root_y, reply->mask});
        reply->win_x = (int16_t)(reply->win_x + seen.x - reply->root_x);
        reply->win_y = (int16_t)(reply->win_y + seen.y - reply->root_y);
        reply->root_x = (int16_t)seen.x;
        reply->root_y = (int16_t)seen.y;
        reply->mask = seen.mask;
    }
    return reply;
}

static struct xi_pointer_reply *hook_xcb_input_xi_query_pointer_reply(xcb_connection_t *connection,
                                                                      xcb_void_cookie_t cookie,
                                                                      xcb_generic_error_t **error) {
    struct x11_pointer before = x11_pointer_begin_query();
    struct xi_pointer_reply *reply =
        FORWARD(xcb_input_xi_query_pointer_reply, CALLER)(connection, cookie, error);
    if (!reply || !reply->is_on_screen) {
        return reply;
    }
    struct x11_pointer seen =
        x11_pointer_end_query(before, (struct x11_pointer){.mask = UINT16_MAX});
    if (seen.is_held) {
        reply->x += seen.x * FIXED_ONE - reply->root_x;
        reply->y += seen.y * FIXED_ONE - reply->root_y;
        reply->root_x = seen.x * FIXED_ONE;
        reply->root_y = seen.y * FIXED_ONE;
    }
    if (reply->button_words) {
        reply->buttons[0] &= x11_pointer_xinput_buttons(seen);
    }
    reply->modifiers[0] &= seen.mask;
    reply->modifiers[3] &= seen.mask;
    return reply;
}

static xcb_query_keymap_reply_t *hook_xcb_query_keymap_reply(xcb_connection_t *connection,
                                                             xcb_query_keymap_cookie_t cookie,
                                                             xcb_generic_error_t **error) {
    xcb_query_keymap_reply_t *reply =
        FORWARD(xcb_query_keymap_reply, CALLER)(connection, cookie, error);
    if (reply) {
        x11_filter_keymap(reply->keys, 0);
    }
    return reply;
}

/* True if only the pointer that the app sees has moved. */
static bool takes_warp(xcb_connection_t *connection, xcb_window_t to, int x, int y) {
    if (!x11_pointer_takes_warp()) {
        return false;
    }
    if (to == XCB_NONE) {
        return x11_pointer_warp(x, y, true);
    }
    xcb_generic_error_t *error = NULL;
    xcb_window_t root = x11.xcb_setup_roots_iterator(x11.xcb_get_setup(connection)).data->root;
    xcb_translate_coordinates_reply_t *position = x11.xcb_translate_coordinates_reply(
        connection, x11.xcb_translate_coordinates(connection, to, root, (int16_t)x, (int16_t)y),
        &error);
    bool is_taken = position && position->same_screen &&
                    x11_pointer_warp(position->dst_x, position->dst_y, false);
    free(position);
    free(error);
    return is_taken;
}

/* The app needs a cookie, so a warp that vhud takes is still sent, as one by no distance. */
#define WARP_HOOK(name)                                                                            \
    static xcb_void_cookie_t hook_##name(xcb_connection_t *connection, xcb_window_t from,          \
                                         xcb_window_t to, int16_t from_x, int16_t from_y,          \
                                         uint16_t width, uint16_t height, int16_t x, int16_t y) {  \
        __typeof__(name) *warp = FORWARD(name, CALLER);                                            \
        return takes_warp(connection, to, x, y)                                                    \
                   ? warp(connection, XCB_NONE, XCB_NONE, 0, 0, 0, 0, 0, 0)                        \
                   : warp(connection, from, to, from_x, from_y, width, height, x, y);              \
    }

#define XINPUT_WARP_HOOK(name)                                                                     \
    static xcb_void_cookie_t hook_##name(                                                          \
        xcb_connection_t *connection, xcb_window_t from, xcb_window_t to, int32_t from_x,          \
        int32_t from_y, uint16_t width, uint16_t height, int32_t x, int32_t y, uint16_t device) {  \
        xi_warp *warp = FORWARD(name, CALLER);                                                     \
        return takes_warp(connection, to, x / FIXED_ONE, y / FIXED_ONE)                            \
                   ? warp(connection, XCB_NONE, XCB_NONE, 0, 0, 0, 0, 0, 0, device)                \
                   : warp(connection, from, to, from_x, from_y, width, height, x, y, device);      \
    }

WARP_HOOK(xcb_warp_pointer)
WARP_HOOK(xcb_warp_pointer_checked)
XINPUT_WARP_HOOK(xcb_input_xi_warp_pointer)
XINPUT_WARP_HOOK(xcb_input_xi_warp_pointer_checked)

/* Once the request is flushed, the server will answer vhud without the app's help. */
#define GRAB_HOOK(name, grabs)                                                                     \
    static xcb_void_cookie_t hook_##name(xcb_connection_t *connection) {                           \
        xcb_void_cookie_t cookie = FORWARD(name, CALLER)(connection);                              \
        int fd = FORWARD(xcb_get_file_descriptor, CALLER)(connection);                             \
        if (grabs) {                                                                               \
            server_grabs_add(fd);                                                                  \
        } else {                                                                                   \
            FORWARD(xcb_flush, CALLER)(connection);                                                \
            server_grabs_remove(fd);                                                               \
        }                                                                                          \
        return cookie;                                                                             \
    }

GRAB_HOOK(xcb_grab_server, true)
GRAB_HOOK(xcb_grab_server_checked, true)
GRAB_HOOK(xcb_ungrab_server, false)
GRAB_HOOK(xcb_ungrab_server_checked, false)

#define HOOKS(X)                                                                                   \
    X(xcb_wait_for_event)                                                                          \
    X(xcb_poll_for_event)                                                                          \
    X(xcb_poll_for_queued_event)                                                                   \
    X(xcb_disconnect)                                                                              \
    X(xcb_grab_server)                                                                             \
    X(xcb_grab_server_checked)                                                                     \
    X(xcb_ungrab_server)                                                                           \
    X(xcb_ungrab_server_checked)                                                                   \
    X(xcb_query_pointer_reply)                                                                     \
    X(xcb_query_keymap_reply)                                                                      \
    X(xcb_warp_pointer)                                                                            \
    X(xcb_warp_pointer_checked)                                                                    \
    X(xcb_input_xi_query_pointer_reply)                                                            \
    X(xcb_input_xi_warp_pointer)                                                                   \
    X(xcb_input_xi_warp_pointer_checked)

HOOKS(HOOK_EXPORT)

static void *find_hook(const char *name) {
    static const struct hook hooks[] = {HOOKS(HOOK_ROW){NULL}};
    return hooks_find(hooks, "xcb_", name);
}

const struct api_hooks xcb_api_hooks = {
    .find_hook = find_hook,
    .find_next = symbol_next_function,
    .forwards_to = forward_is_default,
};
