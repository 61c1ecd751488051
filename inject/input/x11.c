/*
 * The X11 route: one for each top-level window. A thread serves it, so that the key after F9 is
 * already grabbed however slow the app's frames are.
 */
#include "base/array.h"
#include "base/number.h"
#include "inject/input/input_thread.h"
#include "inject/input/low_descriptors.h"
#include "inject/input/x11_filter.h"
#include "inject/input/x11_pointer.h"
#include "inject/input/xcb_queues.h"

#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    MAX_WINDOWS = 32,
    MAX_MESSAGES = 16,
    SENT_BY_CLIENT = 0x80,
};

struct x11_route {
    struct route route;
    pid_t pid;
    struct native_window native;
    struct x11_protocols protocols;
    struct x11_input input;
    struct input_thread thread;
    struct descriptor socket;
    pthread_mutex_t connection_lock;
    atomic_bool is_lost; /* the connection must not be used again */
    atomic_uint news;
    atomic_bool app_has_grab;
    atomic_bool is_frozen;
    atomic_bool wants_frame;
    bool has_read_ahead;
    int users; /* under life_lock */

    /* Under list_lock. */
    struct x11_route *next;
    xcb_window_t windows[MAX_WINDOWS]; /* those whose input it filters */
    size_t window_count;
    xcb_client_message_event_t pings[MAX_MESSAGES];
    size_t ping_count;
};

/* The order is life_lock, connection_lock, list_lock. The app's event reads take only the last. */
static pthread_mutex_t life_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;
static struct x11_route *routes;

static void request_frame(struct route *base) {
    struct x11_route *route = (struct x11_route *)base;
    if (!route->is_frozen && !route->is_lost) {
        route->wants_frame = true;
        input_thread_wake(&route->thread);
    }
}

void route_request_x11_frames(void) {
    pthread_mutex_lock(&list_lock);
    for (struct x11_route *route = routes; route; route = route->next) {
        request_frame(&route->route);
    }
    pthread_mutex_unlock(&list_lock);
}

static void handle_event(struct x11_route *route, xcb_generic_event_t *event) {
    uint8_t type = event->response_type;
    if (type == XCB_EXPOSE || type == XCB_CONFIGURE_NOTIFY) {
        route->news |= ROUTE_NEEDS_REDRAW;
    } else if (type == XCB_DESTROY_NOTIFY) {
        route->news |= ROUTE_NEEDS_APP;
        route->route.is_closed = true;
    } else {
        x11_input_handle(&route->input, event);
    }
    if (type == XCB_KEY_PRESS || type == XCB_BUTTON_PRESS) {
        request_frame(&route->route);
    }
}

static void drop_hold(const struct x11_route *route) {
    if (route->input.shield) {
        x11_pointer_release();
    }
    keyboard_release_all();
    pointer_release_all();
}

/* False, with no lock held, if the connection is broken or the app has closed its descriptor. */
static bool lock_connection(struct x11_route *route) {
    if (route->is_lost || route->pid != getpid()) {
        return false;
    }
    pthread_mutex_lock(&route->connection_lock);
    if (!route->is_lost && descriptor_is_ours(&route->socket) &&
        input_thread_is_intact(&route->thread) &&
        !x11.xcb_connection_has_error(route->input.connection)) {
        return true;
    }
    if (!atomic_exchange(&route->is_lost, true)) {
        keyboard_set_held(false);
        drop_hold(route);
        if (descriptor_is_ours(&route->socket)) {
            shutdown(route->socket.fd, SHUT_RDWR); /* which ends the grabs */
        }
    }
    pthread_mutex_unlock(&route->connection_lock);
    return false;
}

/* On one of the app's threads, which may be the one that is to let the server go. */
static bool lock_connection_to_ask(struct x11_route *route) {
    return !route_server_is_grabbed && lock_connection(route);
}

/* Waiting for a reply reads events too, and the thread's poll would not see those. */
static void unlock_connection(struct x11_route *route, xcb_event_reader *read) {
    bool has_any = false;
    for (xcb_generic_event_t *event; (event = read(route->input.connection));) {
        handle_event(route, event);
        free(event);
        has_any = true;
    }
    pthread_mutex_unlock(&route->connection_lock);
    if (has_any && route->is_frozen) {
        input_thread_notify(&route->thread);
    }
}

static void answer_pings(struct x11_route *route) {
    xcb_client_message_event_t pings[MAX_MESSAGES];
    pthread_mutex_lock(&list_lock);
    size_t count = route->ping_count;
    memcpy(pings, route->pings, sizeof pings);
    route->ping_count = 0;
    pthread_mutex_unlock(&list_lock);
    for (size_t i = 0; i < count; i++) {
        x11_answer_ping(route->input.connection, route->input.root, pings[i]);
    }
}

static bool serve(void *data) {
    struct x11_route *route = data;
    if (!lock_connection(route)) {
        return false;
    }
    x11_input_follow_keyboard(&route->input);
    answer_pings(route);
    if (atomic_exchange(&route->wants_frame, false)) {
        x11_expose(route->input.connection, (xcb_window_t)route->native.id);
    }
    x11.xcb_flush(route->input.connection);
    unlock_connection(route, x11.xcb_poll_for_event);
    return true;
}

/* Under list_lock. The message still reaches the app, and a second answer does no harm. */
static void note_message(struct x11_route *route, const xcb_client_message_event_t *message) {
    if (!route->is_frozen || route->is_lost || message->type != route->protocols.type) {
        return;
    }
    if (message->data.data32[0] == route->protocols.close) {
        route->news |= ROUTE_NEEDS_APP;
        input_thread_notify(&route->thread);
    } else if (message->data.data32[0] == route->protocols.ping &&
               message->window != route->input.root && route->ping_count < MAX_MESSAGES) {
        route->pings[route->ping_count++] = *message;
        input_thread_wake(&route->thread);
    }
}

static bool has_window(const struct x11_route *route, xcb_window_t window) {
    for (size_t i = 0; i < route->window_count; i++) {
        if (route->windows[i] == window) {
            return true;
        }
    }
    return false;
}

/* Under list_lock. */
static bool judge_input(struct x11_route *route, xcb_generic_event_t *event) {
    bool is_hidden = x11_filter_hides(&route->input, event);
    route->app_has_grab |= is_hidden;
    if (is_hidden && x11_input_lags_keyboard(&route->input)) {
        input_thread_wake(&route->thread);
    }
    return is_hidden;
}

static bool filter_apps_event(xcb_generic_event_t *event) {
    bool is_message = (event->response_type & ~SENT_BY_CLIENT) == XCB_CLIENT_MESSAGE;
    bool is_hidden = false;
    pthread_mutex_lock(&list_lock);
    for (struct x11_route *route = routes; route; route = route->next) {
        if (is_message) {
            note_message(route, (const xcb_client_message_event_t *)event);
        } else if (!route->is_lost && !route->route.is_closed &&
                   has_window(route, x11_filter_window_of(&route->input, event))) {
            is_hidden = judge_input(route, event);
            break;
        }
    }
    pthread_mutex_unlock(&list_lock);
    return is_hidden;
}

static void follow_keyboard(struct x11_route *route) {
    if (x11_input_lags_keyboard(&route->input) && lock_connection_to_ask(route)) {
        x11_input_follow_keyboard(&route->input);
        unlock_connection(route, x11.xcb_poll_for_queued_event);
    }
}

/* A running app never waits for the server on vhud's connection: it may have grabbed the server. */
static void poll_events(struct route *base) {
    const struct x11_route *route = (struct x11_route *)base;
    if (!route->is_lost && x11_input_lags_keyboard(&route->input)) {
        input_thread_wake(&route->thread);
    }
    x11_pointer_note_frame();
}

static void note_queued_messages(struct x11_route *route) {
    xcb_client_message_event_t messages[MAX_MESSAGES];
    size_t count = x11_list_queued_messages(&route->native, messages, MAX_MESSAGES);
    pthread_mutex_lock(&list_lock);
    for (size_t i = 0; i < count; i++) {
        note_message(route, &messages[i]);
    }
    pthread_mutex_unlock(&list_lock);
}

static void set_frozen(struct route *base, bool is_frozen) {
    struct x11_route *route = (struct x11_route *)base;
    route->is_frozen = is_frozen;
    follow_keyboard(route);
    if (is_frozen) {
        note_queued_messages(route);
    } else if (route->has_read_ahead) {
        /* A thread that sleeps on the app's socket would not wake for what vhud has read. */
        request_frame(base);
        route->has_read_ahead = false;
    }
    if (!is_frozen && !route->route.is_closed) {
        route->news = 0;
    }
}

static unsigned wait_for_events(struct route *base, int timeout_ms) {
    /* Under the app's grab, input arrives only by looking at the app's connection. */
    const int look_interval_ms = 25;
    struct x11_route *route = (struct x11_route *)base;
    input_thread_wait(&route->thread,
                      route->app_has_grab ? MIN_OF(timeout_ms, look_interval_ms) : timeout_ms);
    route->has_read_ahead |= xcb_queues_read_ahead(route->input.top_level);
    follow_keyboard(route);
    bool is_broken = route->is_lost && x11.xcb_connection_has_error(route->input.connection);
    return atomic_exchange(&route->news, 0) | (is_broken ? ROUTE_NEEDS_APP : 0);
}

static bool to_pixels(struct route *base, const struct native_window *window, int width, int height,
                      struct pointer_place *place) {
    struct x11_route *route = (struct x11_route *)base;
    bool is_here = place->window == window->id;
    if (!is_here && place->window == route->input.top_level && lock_connection_to_ask(route)) {
        is_here = x11_translate(route->input.connection, (xcb_window_t)window->id, place);
        unlock_connection(route, x11.xcb_poll_for_queued_event);
    }
    return is_here && place->x >= 0 && place->x < width && place->y >= 0 && place->y < height;
}

static void unlist(const struct x11_route *route) {
    pthread_mutex_lock(&list_lock);
    struct x11_route **link = &routes;
    while (*link && *link != route) {
        link = &(*link)->next;
    }
    if (*link) {
        *link = route->next;
    }
    xcb_queues_set_filter(routes ? filter_apps_event : NULL);
    pthread_mutex_unlock(&list_lock);
}

/* Under life_lock. With the connection go the grabs and the shield. */
static void disconnect(struct x11_route *route) {
    if (!route->input.connection) {
        return;
    }
    unlist(route);
    if (route->input.shield && lock_connection_to_ask(route)) {
        x11_input_put_pointer_back(&route->input);
        pthread_mutex_unlock(&route->connection_lock);
    }
    route->is_lost = true;
    /* XCB would close whatever file has the number now, so then its memory is left. */
    bool is_ours = descriptor_is_ours(&route->socket);
    if (is_ours) {
        shutdown(route->socket.fd, SHUT_RDWR); /* the thread may be waiting for a reply */
    }
    bool was_started = route->thread.is_started;
    input_thread_stop(&route->thread);
    if (is_ours || !route->socket.is_open) {
        x11.xcb_disconnect(route->input.connection);
    }
    route->input.connection = NULL;
    if (was_started) {
        drop_hold(route);
    }
}

static void destroy(struct x11_route *route) {
    disconnect(route);
    keymap_finish(&route->input.keymap);
    free(route);
}

/* A forked child shares the socket, and has no such thread. */
static void close_route(struct route *base) {
    struct x11_route *route = (struct x11_route *)base;
    if (route_is_stopped() || route->pid != getpid()) {
        return;
    }
    pthread_mutex_lock(&life_lock);
    if (--route->users == 0) {
        destroy(route);
    }
    pthread_mutex_unlock(&life_lock);
}

void route_stop_x11(void) {
    pthread_mutex_lock(&life_lock);
    while (routes) {
        disconnect(routes);
    }
    pthread_mutex_unlock(&life_lock);
}

static bool find_window(struct x11_route *route, struct error *error) {
    struct x11_input *input = &route->input;
    unsigned reserved = low_descriptors_reserve();
    input->connection = x11.xcb_connect(x11_display_name(&route->native), NULL);
    low_descriptors_release(reserved);
    if (x11.xcb_connection_has_error(input->connection)) {
        return FAIL(error, "cannot connect to the X server");
    }
    descriptor_note(&route->socket, x11.xcb_get_file_descriptor(input->connection));
    input->top_level =
        x11_top_level(input->connection, (xcb_window_t)route->native.id, &input->root);
    return input->top_level || FAIL(error, "the X server does not know the app's window");
}

/* A toolkit may give the focus to a child. The app's other top-level windows keep their input. */
static void list_windows(struct x11_route *route) {
    const size_t room = MAX_WINDOWS / 2;
    size_t count =
        x11_list_children(route->input.connection, route->input.top_level, route->windows, room);
    route->windows[count++] = route->input.top_level;
    route->windows[count++] = route->input.root;
    route->window_count = count;
}

static bool start(struct x11_route *route, struct error *error) {
    const uint32_t events = XCB_EVENT_MASK_EXPOSURE | XCB_EVENT_MASK_STRUCTURE_NOTIFY;
    x11.xcb_change_window_attributes(route->input.connection, route->input.top_level,
                                     XCB_CW_EVENT_MASK, &events);
    route->protocols = x11_find_protocols(route->input.connection);
    list_windows(route);
    return x11_input_init(&route->input, error) &&
           (input_thread_start(&route->thread, "x11", route->socket.fd, serve, route) ||
            FAIL(error, "cannot start a thread"));
}

/* Two surfaces may lie in one top-level window, whose keys can be grabbed only once. */
static struct x11_route *join_or_start(struct x11_route *fresh, struct error *error) {
    struct x11_route *route = routes;
    while (route && (route->input.top_level != fresh->input.top_level ||
                     route->native.display != fresh->native.display || route->route.is_closed ||
                     route->is_lost)) {
        route = route->next;
    }
    if (!route && !start(fresh, error)) {
        return NULL;
    }
    pthread_mutex_lock(&list_lock);
    if (!route) {
        route = fresh;
        route->next = routes;
        routes = route;
    }
    xcb_window_t window = (xcb_window_t)fresh->native.id;
    if (!has_window(route, window) && route->window_count < MAX_WINDOWS) {
        route->windows[route->window_count++] = window;
    }
    xcb_queues_set_filter(filter_apps_event);
    pthread_mutex_unlock(&list_lock);
    route->users++;
    return route;
}

static void forget_parents_routes(void) {
    life_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    list_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    routes = NULL;
    xcb_queues_set_filter(NULL);
    x11_pointer_release();
}

static void watch_forks(void) {
    pthread_atfork(NULL, NULL, forget_parents_routes);
}

struct route *route_open_x11(const struct native_window *window, struct error *error) {
    static const struct route_ops ops = {poll_events, set_frozen,    wait_for_events,
                                         to_pixels,   request_frame, close_route};
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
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
                                .connection_lock = PTHREAD_MUTEX_INITIALIZER};
    pthread_mutex_lock(&life_lock);
    struct x11_route *route = find_window(fresh, error) ? join_or_start(fresh, error) : NULL;
    if (route != fresh) {
        destroy(fresh);
    }
    pthread_mutex_unlock(&life_lock);
    if (route && window->kind == NATIVE_XCB) {
        xcb_queues_add(window->display);
    }
    return route ? &route->route : NULL;
}
