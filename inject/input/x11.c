/*
 * The X11 route: a connection of vhud's own, with passive grabs on the app's window. A thread
 * serves it, so that the key after F9 is already grabbed however slow the app's frames are. The
 * grabs are asynchronous: a synchronous one would freeze the desktop's keyboard if the app were
 * stopped.
 */
#include "base/array.h"
#include "inject/input/keymap.h"
#include "inject/input/x11_window.h"

#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

struct x11_route {
    struct route route;
    struct native_window native;
    xcb_connection_t *connection;
    xcb_window_t top_level;
    uint8_t xkb_event;
    pthread_t thread;
    int wake_fd;
    atomic_uint news;
    bool dropped_pings;

    pthread_mutex_t lock;
    struct keymap keymap;
    bool grabs_all;
    xcb_keycode_t grabbing_key; /* the grab lasts until this one is released */
};

static bool grab_f9(struct x11_route *route) {
    static const uint16_t locks[] = {0, XCB_MOD_MASK_LOCK, XCB_MOD_MASK_2,
                                     XCB_MOD_MASK_LOCK | XCB_MOD_MASK_2};
    const xcb_setup_t *setup = x11.xcb_get_setup(route->connection);
    bool grabbed = true;
    keymap_set_modifiers(&route->keymap, 0, 0);
    for (uint32_t code = setup->min_keycode; code <= setup->max_keycode; code++) {
        bool is_f9 = keymap_translate(&route->keymap, code).symbols[0] == XKB_KEY_F9;
        for (size_t i = 0; is_f9 && i < COUNT_OF(locks); i++) {
            xcb_generic_error_t *refusal = x11.xcb_request_check(
                route->connection,
                x11.xcb_grab_key_checked(route->connection, false, route->top_level, locks[i],
                                         (xcb_keycode_t)code, XCB_GRAB_MODE_ASYNC,
                                         XCB_GRAB_MODE_ASYNC));
            grabbed = grabbed && !refusal;
            free(refusal);
        }
    }
    return grabbed;
}

static void follow_keyboard(struct x11_route *route) {
    if (route->grabs_all == keyboard_is_exclusive()) {
        return;
    }
    route->grabs_all = !route->grabs_all;
    if (route->grabs_all) {
        x11.xcb_grab_key(route->connection, false, route->top_level, XCB_MOD_MASK_ANY, XCB_GRAB_ANY,
                         XCB_GRAB_MODE_ASYNC, XCB_GRAB_MODE_ASYNC);
    } else {
        x11.xcb_ungrab_key(route->connection, XCB_GRAB_ANY, route->top_level, XCB_MOD_MASK_ANY);
        grab_f9(route);
    }
    x11.xcb_flush(route->connection);
}

static void load_keymap(struct x11_route *route) {
    int32_t device = x11.xkb_x11_get_core_keyboard_device_id(route->connection);
    keymap_replace(&route->keymap,
                   x11.xkb_x11_keymap_new_from_device(route->keymap.context, route->connection,
                                                      device, XKB_KEYMAP_COMPILE_NO_FLAGS));
}

static void handle_key(struct x11_route *route, xcb_key_press_event_t *event) {
    const int layout_shift = 13;
    bool is_hidden;
    if (event->response_type == XCB_KEY_PRESS) {
        keymap_set_modifiers(&route->keymap, event->state & 0xff, event->state >> layout_shift & 3);
        struct key_press press = keymap_translate(&route->keymap, event->detail);
        is_hidden = keyboard_press(&press);
        route->grabbing_key = route->grabbing_key ? route->grabbing_key : event->detail;
    } else {
        is_hidden = keyboard_release(event->detail);
        if (event->detail == route->grabbing_key) {
            route->grabbing_key = 0;
            keyboard_release_all();
        }
    }
    /* A grab takes every key while it lasts, and the app must not be left with one stuck down. */
    if (!is_hidden) {
        x11.xcb_send_event(route->connection, false, route->top_level, XCB_EVENT_MASK_NO_EVENT,
                           (const char *)event);
        x11.xcb_flush(route->connection);
    }
    follow_keyboard(route);
}

static void handle_event(struct x11_route *route, xcb_generic_event_t *event) {
    uint8_t type = event->response_type;
    if (type == XCB_KEY_PRESS || type == XCB_KEY_RELEASE) {
        handle_key(route, (xcb_key_press_event_t *)event);
    } else if (type == XCB_EXPOSE || type == XCB_CONFIGURE_NOTIFY) {
        route->news |= ROUTE_NEEDS_REDRAW;
    } else if (type == XCB_DESTROY_NOTIFY) {
        route->news |= ROUTE_NEEDS_APP;
    } else if (type == route->xkb_event) {
        load_keymap(route);
    }
}

static void *serve(void *data) {
    struct x11_route *route = data;
    for (xcb_generic_event_t *event; (event = x11.xcb_wait_for_event(route->connection));) {
        pthread_mutex_lock(&route->lock);
        handle_event(route, event);
        pthread_mutex_unlock(&route->lock);
        free(event);
        eventfd_write(route->wake_fd, 1);
    }
    return NULL;
}

static void poll_events(struct route *base) {
    struct x11_route *route = (struct x11_route *)base;
    pthread_mutex_lock(&route->lock);
    follow_keyboard(route);
    pthread_mutex_unlock(&route->lock);
}

static void set_frozen(struct route *base, bool is_frozen) {
    struct x11_route *route = (struct x11_route *)base;
    if (is_frozen || route->dropped_pings) {
        route->dropped_pings = x11_set_takes_pings(route->connection, route->top_level, !is_frozen);
        x11.xcb_flush(route->connection);
    }
    poll_events(base);
}

static unsigned wait_for_events(struct route *base, int timeout_ms) {
    struct x11_route *route = (struct x11_route *)base;
    struct pollfd wake = {route->wake_fd, POLLIN};
    if (poll(&wake, 1, timeout_ms) > 0) {
        eventfd_read(route->wake_fd, &(eventfd_t){0});
    }
    poll_events(base);
    bool needs_app = x11.xcb_connection_has_error(route->connection) ||
                     x11_has_close_request(route->connection, &route->native);
    return atomic_exchange(&route->news, 0) | (needs_app ? ROUTE_NEEDS_APP : 0);
}

static void destroy(struct x11_route *route) {
    keymap_finish(&route->keymap);
    x11.xcb_disconnect(route->connection);
    if (route->wake_fd >= 0) {
        close(route->wake_fd);
    }
    pthread_mutex_destroy(&route->lock);
    free(route);
}

static void close_route(struct route *base) {
    struct x11_route *route = (struct x11_route *)base;
    shutdown(x11.xcb_get_file_descriptor(route->connection), SHUT_RD);
    pthread_join(route->thread, NULL);
    keyboard_release_all();
    destroy(route);
}

static const struct route_ops ops = {poll_events, set_frozen, wait_for_events, close_route};

static bool set_up_xkb(struct x11_route *route, struct error *error) {
    const uint32_t no_fake_releases = XCB_XKB_PER_CLIENT_FLAG_DETECTABLE_AUTO_REPEAT;
    const uint16_t events = XCB_XKB_EVENT_TYPE_NEW_KEYBOARD_NOTIFY | XCB_XKB_EVENT_TYPE_MAP_NOTIFY;
    const uint16_t map_parts = XCB_XKB_MAP_PART_KEY_TYPES | XCB_XKB_MAP_PART_KEY_SYMS;
    xcb_connection_t *connection = route->connection;
    if (!x11.xkb_x11_setup_xkb_extension(connection, XKB_X11_MIN_MAJOR_XKB_VERSION,
                                         XKB_X11_MIN_MINOR_XKB_VERSION, 0, NULL, NULL,
                                         &route->xkb_event, NULL)) {
        return FAIL(error, "the X server has no XKB");
    }
    free(x11.xcb_xkb_per_client_flags_reply(
        connection,
        x11.xcb_xkb_per_client_flags(connection, XCB_XKB_ID_USE_CORE_KBD, no_fake_releases,
                                     no_fake_releases, 0, 0, 0),
        NULL));
    x11.xcb_xkb_select_events(connection, XCB_XKB_ID_USE_CORE_KBD, events, 0, events, map_parts,
                              map_parts, NULL);
    load_keymap(route);
    return route->keymap.state || FAIL(error, "the X server sent no keymap");
}

static bool set_up_window(struct x11_route *route, struct error *error) {
    const uint32_t events = XCB_EVENT_MASK_EXPOSURE | XCB_EVENT_MASK_STRUCTURE_NOTIFY;
    xcb_window_t window = (xcb_window_t)route->native.x11_window;
    route->top_level = x11_top_level(route->connection, window);
    if (!route->top_level) {
        return FAIL(error, "the X server does not know the app's window");
    }
    x11.xcb_change_window_attributes(route->connection, window, XCB_CW_EVENT_MASK, &events);
    return grab_f9(route) || FAIL(error, "F9 is already grabbed on the app's window");
}

/* The app's signals are not for this thread. */
static bool start_thread(struct x11_route *route, struct error *error) {
    sigset_t all;
    sigset_t previous;
    sigfillset(&all);
    route->wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    bool started = route->wake_fd >= 0 && pthread_create(&route->thread, NULL, serve, route) == 0;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    if (started) {
        pthread_setname_np(route->thread, "vhud-x11");
    }
    return started || FAIL(error, "cannot start a thread");
}

struct route *route_open_x11(const struct native_window *window, struct error *error) {
    if (!x11_load_library(error)) {
        return NULL;
    }
    struct x11_route *route = calloc(1, sizeof *route);
    if (!route) {
        error_format(error, "out of memory");
        return NULL;
    }
    *route = (struct x11_route){{&ops}, *window, .wake_fd = -1, .lock = PTHREAD_MUTEX_INITIALIZER};
    route->connection = x11.xcb_connect(x11_display_name(window), NULL);
    if ((!x11.xcb_connection_has_error(route->connection) ||
         FAIL(error, "cannot connect to the X server")) &&
        keymap_init(&route->keymap, error) && set_up_xkb(route, error) &&
        set_up_window(route, error) && start_thread(route, error)) {
        return &route->route;
    }
    destroy(route);
    return NULL;
}
