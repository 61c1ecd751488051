/*
 * The X11 route: one for each top-level window. A thread serves it, so that the key after F9 is
 * already grabbed however slow the app's frames are.
 */
#include "base/number.h"
#include "base/thread.h"
#include "inject/input/x11_events.h"
#include "inject/input/xlib_filter.h"

#include <poll.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

struct x11_route {
    struct route route;
    struct x11_route *next;
    int users;
    pid_t pid;
    struct native_window native;
    struct x11_input input;
    pthread_t thread;
    int wake_fd;
    atomic_uint news;
    atomic_bool app_has_grab;
    atomic_bool is_frozen;
    bool dropped_pings;
};

static pthread_mutex_t routes_lock = PTHREAD_MUTEX_INITIALIZER;
static struct x11_route *routes;

static void request_frame(struct route *base) {
    const struct x11_route *route = (struct x11_route *)base;
    if (!route->is_frozen) {
        x11_expose(route->input.connection, (xcb_window_t)route->native.id);
    }
}

void route_request_x11_frames(void) {
    pthread_mutex_lock(&routes_lock);
    for (struct x11_route *route = routes; route; route = route->next) {
        if (route->pid == getpid()) {
            request_frame(&route->route);
        }
    }
    pthread_mutex_unlock(&routes_lock);
}

static void handle_event(struct x11_route *route, xcb_generic_event_t *event) {
    uint8_t type = event->response_type;
    if (type == XCB_EXPOSE || type == XCB_CONFIGURE_NOTIFY) {
        route->news |= ROUTE_NEEDS_REDRAW;
    } else if (type == XCB_DESTROY_NOTIFY) {
        route->news |= ROUTE_NEEDS_APP;
        route->route.is_closed = true;
    } else {
        pthread_mutex_lock(&route->input.lock);
        x11_input_handle(&route->input, event);
        pthread_mutex_unlock(&route->input.lock);
    }
    if (type == XCB_KEY_PRESS || type == XCB_BUTTON_PRESS) {
        request_frame(&route->route);
    }
}

static void *serve(void *data) {
    struct x11_route *route = data;
    for (xcb_generic_event_t *event; (event = x11.xcb_wait_for_event(route->input.connection));) {
        handle_event(route, event);
        free(event);
        eventfd_write(route->wake_fd, 1);
    }
    return NULL;
}

static bool judge_apps_event(Display *display, const xcb_key_press_event_t *event) {
    pthread_mutex_lock(&routes_lock);
    struct x11_route *route = NULL;
    for (struct x11_route *each = routes; each; each = each->next) {
        bool is_better = !route || each->input.top_level == event->event;
        route = each->native.display == display && is_better ? each : route;
    }
    bool is_hidden = false;
    if (route) {
        pthread_mutex_lock(&route->input.lock);
        is_hidden = x11_input_judge(&route->input, event);
        pthread_mutex_unlock(&route->input.lock);
        route->app_has_grab |= is_hidden;
    }
    pthread_mutex_unlock(&routes_lock);
    return is_hidden;
}

static void poll_events(struct route *base) {
    struct x11_input *input = &((struct x11_route *)base)->input;
    pthread_mutex_lock(&input->lock);
    x11_input_follow_keyboard(input);
    pthread_mutex_unlock(&input->lock);
}

static void set_frozen(struct route *base, bool is_frozen) {
    struct x11_route *route = (struct x11_route *)base;
    xcb_connection_t *connection = route->input.connection;
    route->is_frozen = is_frozen;
    if (is_frozen || route->dropped_pings) {
        route->dropped_pings = x11_set_takes_pings(connection, route->input.top_level, !is_frozen);
        x11.xcb_flush(connection);
    }
    poll_events(base);
}

static unsigned wait_for_events(struct route *base, int timeout_ms) {
    /* Under the app's grab, input arrives only by looking at the app's connection. */
    const int look_interval_ms = 25;
    struct x11_route *route = (struct x11_route *)base;
    struct pollfd wake = {route->wake_fd, POLLIN};
    if (poll(&wake, 1, route->app_has_grab ? MIN_OF(timeout_ms, look_interval_ms) : timeout_ms) >
        0) {
        eventfd_read(route->wake_fd, &(eventfd_t){0});
    }
    poll_events(base);
    bool needs_app = x11.xcb_connection_has_error(route->input.connection) ||
                     x11_has_close_request(route->input.connection, &route->native);
    return atomic_exchange(&route->news, 0) | (needs_app ? ROUTE_NEEDS_APP : 0);
}

static bool to_pixels(struct route *base, const struct native_window *window, int width, int height,
                      struct pointer_place *place) {
    const struct x11_input *input = &((struct x11_route *)base)->input;
    return (place->window == input->top_level || place->window == window->id) &&
           x11_translate(input->connection, (xcb_window_t)window->id, place) && place->x >= 0 &&
           place->x < width && place->y >= 0 && place->y < height;
}

static void destroy(struct x11_route *route) {
    keymap_finish(&route->input.keymap);
    x11.xcb_disconnect(route->input.connection);
    if (route->wake_fd >= 0) {
        close(route->wake_fd);
    }
    pthread_mutex_destroy(&route->input.lock);
    free(route);
}

static void close_route(struct route *base) {
    struct x11_route *route = (struct x11_route *)base;
    pthread_mutex_lock(&routes_lock);
    bool is_last = --route->users == 0;
    for (struct x11_route **link = &routes; is_last && *link; link = &(*link)->next) {
        if (*link == route) {
            *link = route->next;
            break;
        }
    }
    pthread_mutex_unlock(&routes_lock);
    /* A forked child shares the socket, and has no such thread. */
    if (is_last && route->pid == getpid()) {
        shutdown(x11.xcb_get_file_descriptor(route->input.connection), SHUT_RD);
        pthread_join(route->thread, NULL);
        keyboard_release_all();
        destroy(route);
    }
}

static bool start_thread(struct x11_route *route, struct error *error) {
    route->wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    bool started = route->wake_fd >= 0 && thread_start(&route->thread, "x11", serve, route);
    return started || FAIL(error, "cannot start a thread");
}

static bool find_window(struct x11_route *route, struct error *error) {
    struct x11_input *input = &route->input;
    input->connection = x11.xcb_connect(x11_display_name(&route->native), NULL);
    if (x11.xcb_connection_has_error(input->connection)) {
        return FAIL(error, "cannot connect to the X server");
    }
    input->top_level = x11_top_level(input->connection, (xcb_window_t)route->native.id);
    return input->top_level || FAIL(error, "the X server does not know the app's window");
}

static bool start(struct x11_route *route, struct error *error) {
    const uint32_t events = XCB_EVENT_MASK_EXPOSURE | XCB_EVENT_MASK_STRUCTURE_NOTIFY;
    x11.xcb_change_window_attributes(route->input.connection, route->input.top_level,
                                     XCB_CW_EVENT_MASK, &events);
    return x11_input_init(&route->input, error) && start_thread(route, error);
}

/* Two surfaces may lie in one top-level window, whose keys can be grabbed only once. */
static struct x11_route *join_or_start(struct x11_route *fresh, struct error *error) {
    pthread_mutex_lock(&routes_lock);
    struct x11_route *route = routes;
    while (route && (route->input.top_level != fresh->input.top_level ||
                     route->native.display != fresh->native.display || route->route.is_closed)) {
        route = route->next;
    }
    if (!route && start(fresh, error)) {
        route = fresh;
        route->next = routes;
        routes = route;
    }
    if (route) {
        route->users++;
    }
    pthread_mutex_unlock(&routes_lock);
    return route;
}

struct route *route_open_x11(const struct native_window *window, struct error *error) {
    static const struct route_ops ops = {poll_events, set_frozen,    wait_for_events,
                                         to_pixels,   request_frame, close_route};
    if (!x11_load_library(error)) {
        return NULL;
    }
    struct x11_route *fresh = calloc(1, sizeof *fresh);
    if (!fresh) {
        error_format(error, "out of memory");
        return NULL;
    }
    *fresh = (struct x11_route){{&ops},
                                .pid = getpid(),
                                .native = *window,
                                .input.lock = PTHREAD_MUTEX_INITIALIZER,
                                .wake_fd = -1};
    struct x11_route *route = find_window(fresh, error) ? join_or_start(fresh, error) : NULL;
    if (route != fresh) {
        destroy(fresh);
    }
    if (route && window->kind == NATIVE_XLIB && window->display) {
        xlib_filter_install(window->display, x11_input_opcode(route->input.connection),
                            judge_apps_event);
    }
    return route ? &route->route : NULL;
}
