/*
 * The Wayland input back end: a queue of vhud's own on the app's connection, for as long as that
 * lasts.
 */
#include "inject/input/wayland.h"

#include "base/fork.h"
#include "base/thread.h"
#include "inject/input/backend.h"
#include "inject/input/wayland_proxies.h"
#include "inject/input/wayland_touch_filter.h"
#include "inject/input/wayland_wire.h"

#include <assert.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>

struct wayland_backend {
    struct input_backend backend;
    struct wayland_backend *next;
    struct wl_display *display; /* NULL once the app has disconnected */
    struct wl_event_queue *queue;
    struct wayland_seats seats;
    bool is_inherited; /* by a forked child, which must not write to its parent's connection */
};

/*
 * Back ends are never freed, since a surface may outlive its display. Under the lock only vhud's
 * own queue is dispatched, and nothing waits for the compositor.
 */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct wayland_backend *backends;

static struct wayland_backend *find_backend(const struct wl_display *display) {
    assert(thread_mutex_is_locked(&lock));
    struct wayland_backend *wayland = backends;
    while (wayland && wayland->display != display) {
        wayland = wayland->next;
    }
    return wayland;
}

static bool dispatch(struct wayland_backend *wayland) {
    assert(thread_mutex_is_locked(&lock));
    bool is_alive = wayland->display && WAYLAND(wl_display_dispatch_queue_pending)(
                                            wayland->display, wayland->queue) >= 0;
    if (is_alive && !wayland->is_inherited) {
        wayland_seats_follow_touch(&wayland->seats);
    }
    return is_alive;
}

/* A running app reads the socket itself, or its driver does. */
static void poll_events(struct input_backend *backend) {
    pthread_mutex_lock(&lock);
    dispatch((struct wayland_backend *)backend);
    pthread_mutex_unlock(&lock);
}

static void set_frozen(struct input_backend *backend, bool is_frozen) {
    if (is_frozen) {
        wayland_proxies_ignore_dispatched_closes();
    }
    poll_events(backend);
}

/* The app answers too when it gets to them, and a compositor ignores a second pong. */
static void answer_pings(struct wl_display *display) {
    pthread_mutex_lock(&lock);
    for (struct wayland_ping ping; wayland_proxies_take_ping(display, &ping);) {
        WAYLAND(wl_proxy_marshal)(ping.proxy, ping.pong_opcode, ping.serial);
    }
    pthread_mutex_unlock(&lock);
}

static unsigned wait_for_events(struct input_backend *backend, int timeout_ms) {
    const struct wayland_backend *wayland = (struct wayland_backend *)backend;
    struct wl_display *display = wayland->display;
    if (!display || WAYLAND(wl_display_get_error)(display)) {
        return INPUT_NEEDS_APP;
    }
    answer_pings(display);
    if (WAYLAND(wl_display_prepare_read_queue)(display, wayland->queue) == 0) {
        WAYLAND(wl_display_flush)(display);
        struct pollfd socket = {WAYLAND(wl_display_get_fd)(display), POLLIN};
        if (poll(&socket, 1, timeout_ms) > 0) {
            WAYLAND(wl_display_read_events)(display);
        } else {
            WAYLAND(wl_display_cancel_read)(display);
        }
    }
    poll_events(backend);
    answer_pings(display);
    WAYLAND(wl_display_flush)(display);
    return wayland_proxies_have_close_request() ? INPUT_NEEDS_APP : 0;
}

/* The app has flipped its picture, and then turned it counter-clockwise. */
static void turn_to_buffer(struct pointer_position *position, int32_t transform, int width,
                           int height) {
    if (transform & WL_OUTPUT_TRANSFORM_FLIPPED) {
        position->x = width - position->x;
    }
    if (transform & WL_OUTPUT_TRANSFORM_180) {
        position->x = width - position->x;
        position->y = height - position->y;
    }
    if (transform & WL_OUTPUT_TRANSFORM_90) {
        *position = (struct pointer_position){position->window, position->y, width - position->x};
    }
}

static bool to_pixels(struct input_backend *backend, const struct native_window *window, int width,
                      int height, struct pointer_position *position) {
    struct wayland_seats *seats = &((struct wayland_backend *)backend)->seats;
    int32_t transform = wayland_proxies_transform(window->id);
    bool is_sideways = transform & WL_OUTPUT_TRANSFORM_90;
    int upright_width = is_sideways ? height : width;
    int upright_height = is_sideways ? width : height;
    double scale = wayland_proxies_scale(window->id, upright_width);
    if (position->window == window->id) {
        seats->width = (int)(upright_width / scale);
        seats->height = (int)(upright_height / scale);
    }
    position->x *= scale;
    position->y *= scale;
    turn_to_buffer(position, transform, upright_width, upright_height);
    return position->window == window->id;
}

static void leave_open(struct input_backend *backend) {
    (void)backend;
}

static const struct input_backend_ops ops = {poll_events, set_frozen, wait_for_events,
                                             to_pixels,   NULL,       leave_open};

static bool attach(struct wayland_backend *wayland, struct wl_display *display,
                   struct error *error) {
    wayland->queue = WAYLAND(wl_display_create_queue)(display);
    if (!wayland->queue) {
        return FAIL(error, "out of memory");
    }
    if (!wayland_seats_init(&wayland->seats, display, wayland->queue, error)) {
        WAYLAND(wl_event_queue_destroy)(wayland->queue);
        return false;
    }
    pthread_mutex_lock(&lock);
    wayland->display = display;
    pthread_mutex_unlock(&lock);
    return true;
}

static void reset_after_fork(void) {
    lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    for (struct wayland_backend *wayland = backends; wayland; wayland = wayland->next) {
        wayland->is_inherited = true;
    }
}

/* The session opens one input back end at a time, so nothing else takes an unused one meanwhile. */
struct input_backend *input_open_wayland(const struct native_window *window, struct error *error) {
    fork_add_reset(reset_after_fork);
    pthread_mutex_lock(&lock);
    struct wayland_backend *wayland = find_backend(window->display);
    bool is_attached = wayland != NULL;
    wayland = wayland ? wayland : find_backend(NULL);
    if (!wayland && (wayland = calloc(1, sizeof *wayland))) {
        *wayland = (struct wayland_backend){{&ops}, backends};
        backends = wayland;
    }
    if (wayland) {
        wayland->is_inherited = false;
    }
    pthread_mutex_unlock(&lock);
    bool is_open = (wayland || FAIL(error, "out of memory")) &&
                   (is_attached || attach(wayland, window->display, error));
    if (!is_open) {
        return NULL;
    }
    pthread_mutex_lock(&lock);
    wayland_seats_add_window(&wayland->seats, window->id);
    pthread_mutex_unlock(&lock);
    return &wayland->backend;
}

/* Dispatches first, to be up to date. NULL where vhud takes no input. */
static const struct hidden_ranges *ranges_of(const struct wl_display *display,
                                             enum wayland_stream stream) {
    struct wayland_backend *wayland = find_backend(display);
    return wayland && dispatch(wayland) ? &wayland->seats.streams[stream] : NULL;
}

bool wayland_hides(struct wl_display *display, enum wayland_stream stream, uint32_t event,
                   bool guess) {
    pthread_mutex_lock(&lock);
    const struct hidden_ranges *ranges = ranges_of(display, stream);
    bool hides =
        ranges &&
        (hidden_ranges_have_reached(ranges, event) ? hidden_ranges_contain(ranges, event) : guess);
    pthread_mutex_unlock(&lock);
    return hides;
}

bool wayland_hides_later(struct wl_display *display, enum wayland_stream stream, uint32_t event) {
    pthread_mutex_lock(&lock);
    const struct hidden_ranges *ranges = ranges_of(display, stream);
    bool hides = ranges && ranges->is_open && ranges->newest != event;
    pthread_mutex_unlock(&lock);
    return hides;
}

static void detach(struct wayland_backend *wayland) {
    if (wayland && wayland->display) {
        wayland_seats_finish(&wayland->seats);
        WAYLAND(wl_event_queue_destroy)(wayland->queue);
        wayland->display = NULL;
    }
}

void input_stop_wayland(void) {
    pthread_mutex_lock(&lock);
    for (struct wayland_backend *wayland = backends; wayland; wayland = wayland->next) {
        if (!wayland->is_inherited) {
            detach(wayland);
        }
    }
    pthread_mutex_unlock(&lock);
}

/* The lock waits for a pong that is being sent on the proxy. */
void wayland_before_destroy(struct wl_proxy *proxy) {
    enum proxy_kind kind = wayland_proxies_kind(proxy);
    if (kind == PROXY_WM_BASE || kind == PROXY_SHELL_SURFACE) {
        pthread_mutex_lock(&lock);
        wayland_proxies_remove(proxy);
        pthread_mutex_unlock(&lock);
    } else if (kind != PROXY_OTHER) {
        wayland_proxies_remove(proxy);
    }
    if (kind == PROXY_TOUCH) {
        wayland_touch_filter_forget(proxy);
    }
}

void wayland_before_disconnect(struct wl_display *display) {
    pthread_mutex_lock(&lock);
    detach(find_backend(display));
    pthread_mutex_unlock(&lock);
    wayland_wire_remove(display);
    wayland_proxies_remove_display(display);
}
