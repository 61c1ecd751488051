/*
 * Drawing in the app's X11 window from a connection of vhud's own. That sends the app no event,
 * and the app's next present replaces it.
 */
#include "base/descriptor.h"
#include "base/fork.h"
#include "base/number.h"
#include "inject/input/low_descriptors.h"
#include "inject/input/painter.h"
#include "inject/input/pixel_layout.h"
#include "inject/input/server_grabs.h"
#include "inject/input/x11_window.h"

#include <poll.h>
#include <stdlib.h>
#include <xcb/xcbext.h>

enum {
    /* A socket that polls as writable takes this much without blocking. */
    BAND_BYTES = 64 << 10,
    /* The app may have grabbed the server, and be waiting for the session's lock. */
    PATIENCE_MS = 1000,
};

#define FUNCTIONS(X)                                                                               \
    X(xcb_create_gc)                                                                               \
    X(xcb_depth_next)                                                                              \
    X(xcb_depth_visuals)                                                                           \
    X(xcb_get_input_focus)                                                                         \
    X(xcb_get_window_attributes)                                                                   \
    X(xcb_get_window_attributes_reply)                                                             \
    X(xcb_poll_for_reply)                                                                          \
    X(xcb_put_image)                                                                               \
    X(xcb_screen_allowed_depths_iterator)                                                          \
    X(xcb_screen_next)

static struct { FUNCTIONS(SYMBOL_FIELD) } lib;

struct x11_painter {
    struct painter painter;
    unsigned fork_generation;
    xcb_connection_t *connection;
    struct descriptor socket;
    xcb_window_t window;
    xcb_gcontext_t context;
    uint8_t depth;
    struct pixel_layout layout;
    uint32_t band[BAND_BYTES / sizeof(uint32_t)];
};

static bool is_usable(const struct x11_painter *x) {
    return x->fork_generation == fork_generation() && descriptor_is_ours(&x->socket);
}

static bool wait_for(const struct x11_painter *x, short event) {
    return poll(&(struct pollfd){x->socket.fd, event}, 1, PATIENCE_MS) > 0 &&
           !x11.xcb_connection_has_error(x->connection);
}

static bool send_bands(struct x11_painter *x, const struct image *image) {
    size_t pitch = ((size_t)image->width * x->layout.bytes + 3) / 4 * 4;
    int band_rows = (int)(BAND_BYTES / pitch);
    for (int top = 0; top < image->height; top += band_rows) {
        int rows = MIN_OF(band_rows, image->height - top);
        if (rows == 0 || !wait_for(x, POLLOUT)) {
            return false;
        }
        uint8_t *band = (uint8_t *)x->band;
        for (int y = 0; y < rows; y++) {
            pixel_layout_pack_row(&x->layout, image, top + y, image->width, band + y * pitch);
        }
        lib.xcb_put_image(x->connection, XCB_IMAGE_FORMAT_Z_PIXMAP, x->window, x->context,
                          (uint16_t)image->width, (uint16_t)rows, 0, (int16_t)top, 0, x->depth,
                          (uint32_t)(rows * pitch), band);
        x11.xcb_flush(x->connection);
    }
    return true;
}

/* Or the picture could land on top of the app's next frame, which takes another connection. */
static bool wait_until_drawn(const struct x11_painter *x) {
    unsigned request = lib.xcb_get_input_focus(x->connection).sequence;
    void *reply = NULL;
    bool is_sent = wait_for(x, POLLOUT) && x11.xcb_flush(x->connection) > 0;
    while (is_sent && !lib.xcb_poll_for_reply(x->connection, request, &reply, NULL) &&
           wait_for(x, POLLIN)) {
    }
    bool is_drawn = reply != NULL;
    free(reply);
    for (xcb_generic_event_t *error; (error = x11.xcb_poll_for_queued_event(x->connection));) {
        is_drawn = false;
        free(error);
    }
    return is_drawn;
}

static bool show(struct painter *painter, const struct window_picture *picture) {
    struct x11_painter *x = (struct x11_painter *)painter;
    return is_usable(x) && !server_grabs_exist() && send_bands(x, picture->image) &&
           wait_until_drawn(x);
}

/* XCB would close whatever file has the number now, so the connection may have to be leaked. */
static void close_painter(struct painter *painter) {
    struct x11_painter *x = (struct x11_painter *)painter;
    if (is_usable(x) || !x->socket.is_open) {
        x11.xcb_disconnect(x->connection);
    }
    free(x);
}

static bool take_visual(struct x11_painter *x, const xcb_visualtype_t *visual, uint8_t depth) {
    const uint32_t colors[] = {visual->red_mask, visual->green_mask, visual->blue_mask};
    x->depth = depth;
    x->layout.bytes = depth > 16 ? 4 : 2;
    for (size_t i = 0; i < COUNT_OF(colors); i++) {
        x->layout.bits[i] = (uint8_t)__builtin_popcount(colors[i]);
        x->layout.shifts[i] = (uint8_t)(colors[i] ? __builtin_ctz(colors[i]) : 0);
    }
    if (depth == 32 && (colors[0] | colors[1] | colors[2]) == 0xffffff) {
        x->layout.bits[3] = 8;
        x->layout.shifts[3] = 24;
    }
    return visual->_class == XCB_VISUAL_CLASS_TRUE_COLOR ||
           visual->_class == XCB_VISUAL_CLASS_DIRECT_COLOR;
}

static bool find_visual(struct x11_painter *x, xcb_visualid_t id) {
    const xcb_setup_t *setup = x11.xcb_get_setup(x->connection);
    xcb_screen_iterator_t screen = x11.xcb_setup_roots_iterator(setup);
    for (; screen.rem; lib.xcb_screen_next(&screen)) {
        xcb_depth_iterator_t depth = lib.xcb_screen_allowed_depths_iterator(screen.data);
        for (; depth.rem; lib.xcb_depth_next(&depth)) {
            const xcb_visualtype_t *visuals = lib.xcb_depth_visuals(depth.data);
            for (size_t i = 0; i < depth.data->visuals_len; i++) {
                if (visuals[i].visual_id == id) {
                    return take_visual(x, &visuals[i], depth.data->depth) &&
                           setup->image_byte_order == XCB_IMAGE_ORDER_LSB_FIRST;
                }
            }
        }
    }
    return false;
}

static bool connect_to_window(struct x11_painter *x, const struct native_window *window) {
    unsigned reserved = low_descriptors_reserve();
    x->connection = x11.xcb_connect(x11_display_name(window), NULL);
    low_descriptors_release(reserved);
    if (x11.xcb_connection_has_error(x->connection)) {
        return false;
    }
    descriptor_note(&x->socket, x11.xcb_get_file_descriptor(x->connection));
    xcb_get_window_attributes_reply_t *attributes = lib.xcb_get_window_attributes_reply(
        x->connection, lib.xcb_get_window_attributes(x->connection, x->window), NULL);
    bool is_known = attributes && find_visual(x, attributes->visual);
    free(attributes);
    x->context = x11.xcb_generate_id(x->connection);
    lib.xcb_create_gc(x->connection, x->context, x->window, 0, NULL);
    return is_known;
}

struct painter *painter_open_x11(const struct native_window *window) {
    static const struct painter_ops ops = {.show = show, .close = close_painter};
    const struct symbol_slot slots[] = {FUNCTIONS(SYMBOL_SLOT)};
    struct error error;
    bool can_connect = !server_grabs_exist() && x11_load_library(&error) &&
                       symbol_load_library("libxcb.so.1", slots, COUNT_OF(slots), &error);
    struct x11_painter *x = can_connect ? calloc(1, sizeof *x) : NULL;
    if (!x) {
        return NULL;
    }
    x->painter = (struct painter){&ops, .draws_in_window = true};
    x->fork_generation = fork_generation();
    x->window = (xcb_window_t)window->id;
    if (!connect_to_window(x, window)) {
        close_painter(&x->painter);
        return NULL;
    }
    return &x->painter;
}
