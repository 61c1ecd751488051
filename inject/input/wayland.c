/* The Wayland route: a queue of vhud's own on the app's connection, for as long as that lasts. */
#include "inject/input/wayland.h"

#include "inject/input/route.h"
#include "inject/input/wayland_proxies.h"

#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/socket.h>

struct wayland_route {
    struct route route;
    struct wayland_route *next;
    struct wl_display *display; /* NULL once the app has disconnected */
    struct wl_event_queue *queue;
    struct wayland_seats seats;
};

/* Routes are never freed, since a surface may outlive its display. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct wayland_route *routes;

static struct wayland_route *find_route(const struct wl_display *display) {
    struct wayland_route *wayland = routes;
    while (wayland && wayland->display != display) {
        wayland = wayland->next;
    }
    return wayland;
}

static bool dispatch(const struct wayland_route *wayland) {
    return wayland->display &&
           WAYLAND(wl_display_dispatch_queue_pending)(wayland->display, wayland->queue) >= 0;
}

/* A running app reads the socket itself, or its driver does. */
static void poll_events(struct route *route) {
    pthread_mutex_lock(&lock);
    dispatch((struct wayland_route *)route);
    pthread_mutex_unlock(&lock);
}

static void set_frozen(struct route *route, bool is_frozen) {
    const struct wayland_route *wayland = (struct wayland_route *)route;
    pthread_mutex_lock(&lock);
    if (wayland->display) {
        wayland_proxies_borrow_pings(wayland->display, is_frozen ? wayland->queue : NULL);
    }
    dispatch(wayland);
    pthread_mutex_unlock(&lock);
}

/* The event belongs on the app's queue, which vhud must not dispatch, so it is seen on the wire. */
static bool has_close_request(struct wl_display *display, int fd) {
    const uint32_t header_bytes = 8;
    const uint32_t toplevel_close = header_bytes << 16 | 1;
    uint32_t words[1024];
    ssize_t bytes = recv(fd, words, sizeof words, MSG_PEEK | MSG_DONTWAIT);
    for (size_t at = 0; bytes > 0 && at + 2 <= (size_t)bytes / 4;) {
        if (words[at + 1] == toplevel_close && wayland_proxies_is_toplevel(display, words[at])) {
            return true;
        }
        uint32_t message_bytes = words[at + 1] >> 16;
        at += (message_bytes < header_bytes ? header_bytes : message_bytes) / 4;
    }
    return false;
}

static unsigned wait_for_events(struct route *route, int timeout_ms) {
    const struct wayland_route *wayland = (struct wayland_route *)route;
    struct wl_display *display = wayland->display;
    if (!display || WAYLAND(wl_display_get_error)(display)) {
        return ROUTE_NEEDS_APP;
    }
    unsigned news = 0;
    if (WAYLAND(wl_display_prepare_read_queue)(display, wayland->queue) == 0) {
        WAYLAND(wl_display_flush)(display);
        struct pollfd socket = {WAYLAND(wl_display_get_fd)(display), POLLIN};
        if (poll(&socket, 1, timeout_ms) > 0) {
            news = has_close_request(display, socket.fd) ? ROUTE_NEEDS_APP : 0;
            WAYLAND(wl_display_read_events)(display);
        } else {
            WAYLAND(wl_display_cancel_read)(display);
        }
    }
    poll_events(route);
    WAYLAND(wl_display_flush)(display);
    return news;
}

static bool to_pixels(struct route *route, const struct native_window *window, int width,
                      int height, struct pointer_place *place) {
    (void)route;
    (void)height;
    double scale = wayland_proxies_scale(window->id, width);
    place->x *= scale;
    place->y *= scale;
    return place->window == window->id;
}

static void leave_open(struct route *route) {
    (void)route;
}

static const struct route_ops ops = {poll_events, set_frozen, wait_for_events,
                                     to_pixels,   NULL,       leave_open};

static bool attach(struct wayland_route *wayland, struct wl_display *display, struct error *error) {
    wayland->queue = WAYLAND(wl_display_create_queue)(display);
    if (!wayland->queue) {
        return FAIL(error, "out of memory");
    }
    if (!wayland_seats_init(&wayland->seats, display, wayland->queue, error)) {
        WAYLAND(wl_event_queue_destroy)(wayland->queue);
        return false;
    }
    wayland->display = display;
    return true;
}

struct route *route_open_wayland(const struct native_window *window, struct error *error) {
    pthread_mutex_lock(&lock);
    struct wayland_route *wayland = find_route(window->display);
    wayland = wayland ? wayland : find_route(NULL);
    if (!wayland && (wayland = calloc(1, sizeof *wayland))) {
        *wayland = (struct wayland_route){{&ops}, routes};
        routes = wayland;
    }
    bool is_open = (wayland || FAIL(error, "out of memory")) &&
                   (wayland->display || attach(wayland, window->display, error));
    pthread_mutex_unlock(&lock);
    return is_open ? &wayland->route : NULL;
}

/* Under the lock, and up to date. NULL where vhud takes no input. */
static const struct runs *runs_of(const struct wl_display *display, enum wayland_stream stream) {
    const struct wayland_route *wayland = find_route(display);
    return wayland && dispatch(wayland) ? &wayland->seats.streams[stream] : NULL;
}

bool wayland_hides(struct wl_display *display, enum wayland_stream stream, uint32_t event,
                   bool guess) {
    pthread_mutex_lock(&lock);
    const struct runs *runs = runs_of(display, stream);
    bool hides = runs && (runs_have_reached(runs, event) ? runs_hide(runs, event) : guess);
    pthread_mutex_unlock(&lock);
    return hides;
}

bool wayland_hides_later(struct wl_display *display, enum wayland_stream stream, uint32_t event) {
    pthread_mutex_lock(&lock);
    const struct runs *runs = runs_of(display, stream);
    bool hides = runs && runs->is_open && runs->newest != event;
    pthread_mutex_unlock(&lock);
    return hides;
}

void wayland_before_disconnect(struct wl_display *display) {
    pthread_mutex_lock(&lock);
    struct wayland_route *wayland = display ? find_route(display) : NULL;
    if (wayland) {
        wayland_seats_finish(&wayland->seats);
        WAYLAND(wl_event_queue_destroy)(wayland->queue);
        wayland->display = NULL;
    }
    pthread_mutex_unlock(&lock);
    wayland_proxies_remove_display(display);
}
