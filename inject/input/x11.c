/*
 * The X11 input back end: one for each top-level window. A thread serves it, so that the key after
 * F9 is already grabbed however slow the app's frames are.
 */
#include "base/array.h"
#include "base/fork.h"
#include "base/log.h"
#include "base/number.h"
#include "base/thread.h"
#include "inject/input/input_thread.h"
#include "inject/input/low_descriptors.h"
#include "inject/input/server_grabs.h"
#include "inject/input/touch.h"
#include "inject/input/x11_filter.h"
#include "inject/input/x11_pointer.h"
#include "inject/input/x11_touch.h"
#include "inject/input/xcb_queues.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

enum {
    MAX_WINDOWS = 32,
    MAX_MESSAGES = 16,
    SENT_BY_CLIENT = 0x80,
};

struct x11_backend {
    struct input_backend backend;
    unsigned fork_generation;
    struct native_window native;
    struct x11_protocols protocols;
    struct x11_input input;
    struct input_thread thread;
    struct descriptor socket;
    pthread_mutex_t connection_lock;
    atomic_bool is_lost; /* the connection must not be used again */
    atomic_uint wait_result;
    atomic_bool app_has_grab;
    atomic_bool is_frozen;
    atomic_bool wants_frame;
    bool has_read_ahead;
    int users; /* under lifetime_lock */

    /* Under list_lock. */
    struct x11_backend *next;
    xcb_window_t windows[MAX_WINDOWS]; /* those whose input it filters */
    size_t window_count;
    xcb_client_message_event_t pings[MAX_MESSAGES];
    size_t ping_count;
};

/*
 * The order is lifetime_lock, connection_lock, list_lock. The app's event reads take only the last.
 */
static pthread_mutex_t lifetime_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;
static struct x11_backend *backends;

/* A forked child shares the socket, and has no thread to serve it. */
static bool is_inherited(const struct x11_backend *backend) {
    return backend->fork_generation != fork_generation();
}

static void request_frame(struct input_backend *base) {
    struct x11_backend *backend = (struct x11_backend *)base;
    if (!backend->is_frozen && !backend->is_lost) {
        backend->wants_frame = true;
        input_thread_wake(&backend->thread);
    }
}

void input_request_x11_frames(void) {
    pthread_mutex_lock(&list_lock);
    for (struct x11_backend *backend = backends; backend; backend = backend->next) {
        request_frame(&backend->backend);
    }
    pthread_mutex_unlock(&list_lock);
}

static void handle_event(struct x11_backend *backend, xcb_generic_event_t *event) {
    uint8_t type = event->response_type;
    bool was_touched = touch_is_hidden();
    if (type == XCB_EXPOSE || type == XCB_CONFIGURE_NOTIFY) {
        backend->wait_result |= INPUT_NEEDS_REDRAW;
    } else if (type == XCB_DESTROY_NOTIFY) {
        backend->wait_result |= INPUT_NEEDS_APP;
        backend->backend.is_closed = true;
    } else {
        x11_input_handle(&backend->input, event);
    }
    if (type == XCB_KEY_PRESS || type == XCB_BUTTON_PRESS || was_touched != touch_is_hidden()) {
        request_frame(&backend->backend);
    }
}

static void release_input(const struct x11_backend *backend) {
    if (backend->input.input_window) {
        x11_pointer_release();
    }
    keyboard_release_all();
    pointer_release_all();
    touch_cancel_all();
}

/* False, with no lock held, if the connection is broken or the app has closed its descriptor. */
static bool lock_connection(struct x11_backend *backend) {
    if (backend->is_lost || is_inherited(backend)) {
        return false;
    }
    pthread_mutex_lock(&backend->connection_lock);
    if (!backend->is_lost && descriptor_is_ours(&backend->socket) &&
        input_thread_is_intact(&backend->thread) &&
        !x11.xcb_connection_has_error(backend->input.connection)) {
        return true;
    }
    if (!atomic_exchange(&backend->is_lost, true)) {
        log_debug(LOG_APP, "vhud's X connection is broken or was closed, so the hotkeys are off");
        keyboard_set_held(false);
        release_input(backend);
        if (descriptor_is_ours(&backend->socket)) {
            shutdown(backend->socket.fd, SHUT_RDWR); /* which ends the grabs */
        }
    }
    pthread_mutex_unlock(&backend->connection_lock);
    return false;
}

/* For a round trip on an app's thread, which would never end during the app's server grab. */
static bool lock_connection_to_ask(struct x11_backend *backend) {
    return !server_grabs_exist() && lock_connection(backend);
}

/* Waiting for a reply reads events too, and the thread's poll would not see those. */
static void unlock_connection(struct x11_backend *backend, xcb_event_reader *read) {
    bool has_any = false;
    for (xcb_generic_event_t *event; (event = read(backend->input.connection));) {
        handle_event(backend, event);
        free(event);
        has_any = true;
    }
    pthread_mutex_unlock(&backend->connection_lock);
    if (has_any && backend->is_frozen) {
        input_thread_notify(&backend->thread);
    }
}

static void answer_pings(struct x11_backend *backend) {
    xcb_client_message_event_t pings[MAX_MESSAGES];
    pthread_mutex_lock(&list_lock);
    size_t count = backend->ping_count;
    memcpy(pings, backend->pings, sizeof pings);
    backend->ping_count = 0;
    pthread_mutex_unlock(&list_lock);
    for (size_t i = 0; i < count; i++) {
        x11_answer_ping(backend->input.connection, backend->input.root, pings[i]);
    }
}

static int serve(void *data, int longest_ms) {
    struct x11_backend *backend = data;
    if (!lock_connection(backend)) {
        return INPUT_THREAD_ENDS;
    }
    bool was_held = keyboard_is_held();
    int wait_ms = x11_touch_watch(&backend->input, longest_ms);
    if (was_held != keyboard_is_held()) {
        request_frame(&backend->backend);
    }
    x11_input_follow_keyboard(&backend->input);
    answer_pings(backend);
    if (atomic_exchange(&backend->wants_frame, false)) {
        x11_expose(backend->input.connection, (xcb_window_t)backend->native.id);
    }
    x11.xcb_flush(backend->input.connection);
    unlock_connection(backend, x11.xcb_poll_for_event);
    return wait_ms;
}

/* The message still reaches the app, and a second answer does no harm. */
static void note_message(struct x11_backend *backend, const xcb_client_message_event_t *message) {
    assert(thread_mutex_is_locked(&list_lock));
    if (!backend->is_frozen || backend->is_lost || message->type != backend->protocols.type) {
        return;
    }
    if (message->data.data32[0] == backend->protocols.close) {
        backend->wait_result |= INPUT_NEEDS_APP;
        input_thread_notify(&backend->thread);
    } else if (message->data.data32[0] == backend->protocols.ping &&
               message->window != backend->input.root && backend->ping_count < MAX_MESSAGES) {
        backend->pings[backend->ping_count++] = *message;
        input_thread_wake(&backend->thread);
    }
}

static bool has_window(const struct x11_backend *backend, xcb_window_t window) {
    for (size_t i = 0; i < backend->window_count; i++) {
        if (backend->windows[i] == window) {
            return true;
        }
    }
    return false;
}

static bool filter_input(struct x11_backend *backend, xcb_generic_event_t *event,
                         xcb_generic_event_t **first) {
    assert(thread_mutex_is_locked(&list_lock));
    bool is_hidden = x11_filter_hides(&backend->input, event, first);
    backend->app_has_grab |= is_hidden;
    if (x11_input_lags_keyboard(&backend->input)) {
        input_thread_wake(&backend->thread);
    }
    return is_hidden;
}

static bool filter_apps_event(xcb_generic_event_t *event, xcb_generic_event_t **first) {
    bool is_message = (event->response_type & ~SENT_BY_CLIENT) == XCB_CLIENT_MESSAGE;
    bool is_hidden = false;
    pthread_mutex_lock(&list_lock);
    for (struct x11_backend *backend = backends; backend; backend = backend->next) {
        if (is_message) {
            note_message(backend, (const xcb_client_message_event_t *)event);
        } else if (!backend->is_lost && !backend->backend.is_closed &&
                   has_window(backend, x11_filter_window_of(&backend->input, event))) {
            is_hidden = filter_input(backend, event, first);
            break;
        }
    }
    pthread_mutex_unlock(&list_lock);
    return is_hidden;
}

static void follow_keyboard(struct x11_backend *backend) {
    if (x11_input_lags_keyboard(&backend->input) && lock_connection_to_ask(backend)) {
        x11_input_follow_keyboard(&backend->input);
        unlock_connection(backend, x11.xcb_poll_for_queued_event);
    }
}

/* A running app never waits for the server on vhud's connection: it may have grabbed the server. */
static void poll_events(struct input_backend *base) {
    const struct x11_backend *backend = (struct x11_backend *)base;
    if (!backend->is_lost && x11_input_lags_keyboard(&backend->input)) {
        input_thread_wake(&backend->thread);
    }
    x11_pointer_note_frame();
}

static void note_queued_messages(struct x11_backend *backend) {
    xcb_client_message_event_t messages[MAX_MESSAGES];
    size_t count = x11_list_queued_messages(&backend->native, messages, MAX_MESSAGES);
    pthread_mutex_lock(&list_lock);
    for (size_t i = 0; i < count; i++) {
        note_message(backend, &messages[i]);
    }
    pthread_mutex_unlock(&list_lock);
}

static void set_frozen(struct input_backend *base, bool is_frozen) {
    struct x11_backend *backend = (struct x11_backend *)base;
    backend->is_frozen = is_frozen;
    follow_keyboard(backend);
    if (is_frozen) {
        note_queued_messages(backend);
    } else if (backend->has_read_ahead) {
        /* A thread that sleeps on the app's socket would not wake for what vhud has read. */
        request_frame(base);
        backend->has_read_ahead = false;
    }
    if (!is_frozen && !backend->backend.is_closed) {
        backend->wait_result = 0;
    }
}

static unsigned wait_for_events(struct input_backend *base, int timeout_ms) {
    /* Under the app's grab, input arrives only by looking at the app's connection. */
    const int look_interval_ms = 25;
    struct x11_backend *backend = (struct x11_backend *)base;
    input_thread_wait(&backend->thread,
                      backend->app_has_grab ? MIN_OF(timeout_ms, look_interval_ms) : timeout_ms);
    backend->has_read_ahead |= xcb_queues_read_ahead(backend->input.top_level);
    follow_keyboard(backend);
    bool is_broken = backend->is_lost && x11.xcb_connection_has_error(backend->input.connection);
    return atomic_exchange(&backend->wait_result, 0) | (is_broken ? INPUT_NEEDS_APP : 0);
}

static bool to_pixels(struct input_backend *base, const struct native_window *window, int width,
                      int height, struct pointer_position *position) {
    struct x11_backend *backend = (struct x11_backend *)base;
    bool is_here = position->window == window->id;
    if (!is_here && position->window == backend->input.top_level &&
        lock_connection_to_ask(backend)) {
        is_here = x11_translate(backend->input.connection, (xcb_window_t)window->id, position);
        unlock_connection(backend, x11.xcb_poll_for_queued_event);
    }
    return is_here && position->x >= 0 && position->x < width && position->y >= 0 &&
           position->y < height;
}

static void unlist(const struct x11_backend *backend) {
    pthread_mutex_lock(&list_lock);
    struct x11_backend **link = &backends;
    while (*link && *link != backend) {
        link = &(*link)->next;
    }
    if (*link) {
        *link = backend->next;
    }
    xcb_queues_set_filter(backends ? filter_apps_event : NULL);
    pthread_mutex_unlock(&list_lock);
}

/* Closing the connection also ends its grabs and destroys the input window. */
static void disconnect(struct x11_backend *backend) {
    assert(thread_mutex_is_locked(&lifetime_lock));
    if (!backend->input.connection) {
        return;
    }
    unlist(backend);
    if (backend->input.input_window && lock_connection_to_ask(backend)) {
        x11_input_restore_pointer(&backend->input);
        pthread_mutex_unlock(&backend->connection_lock);
    }
    backend->is_lost = true;
    /* XCB would close whatever file has the number now, so the connection is leaked instead. */
    bool is_ours = descriptor_is_ours(&backend->socket);
    if (is_ours) {
        shutdown(backend->socket.fd, SHUT_RDWR); /* the thread may be waiting for a reply */
    }
    bool was_started = backend->thread.is_started;
    input_thread_stop(&backend->thread);
    if (is_ours || !backend->socket.is_open) {
        x11.xcb_disconnect(backend->input.connection);
    }
    backend->input.connection = NULL;
    if (was_started) {
        release_input(backend);
    }
}

static void destroy(struct x11_backend *backend) {
    disconnect(backend);
    keymap_finish(&backend->input.keymap);
    free(backend);
}

static void close_backend(struct input_backend *base) {
    struct x11_backend *backend = (struct x11_backend *)base;
    if (input_is_stopped() || is_inherited(backend)) {
        return;
    }
    pthread_mutex_lock(&lifetime_lock);
    if (--backend->users == 0) {
        destroy(backend);
    }
    pthread_mutex_unlock(&lifetime_lock);
}

void input_stop_x11(void) {
    pthread_mutex_lock(&lifetime_lock);
    while (backends) {
        disconnect(backends);
    }
    pthread_mutex_unlock(&lifetime_lock);
}

static bool find_window(struct x11_backend *backend, struct error *error) {
    struct x11_input *input = &backend->input;
    unsigned reserved = low_descriptors_reserve();
    input->connection = x11.xcb_connect(x11_display_name(&backend->native), NULL);
    low_descriptors_release(reserved);
    if (x11.xcb_connection_has_error(input->connection)) {
        return FAIL(error, "cannot connect to the X server");
    }
    descriptor_note(&backend->socket, x11.xcb_get_file_descriptor(input->connection));
    input->top_level =
        x11_top_level(input->connection, (xcb_window_t)backend->native.id, &input->root);
    return input->top_level || FAIL(error, "the X server does not know the app's window");
}

/* A toolkit may give the focus to a child. The app's other top-level windows keep their input. */
static void list_windows(struct x11_backend *backend) {
    const size_t room = MAX_WINDOWS / 2;
    size_t count = x11_list_children(backend->input.connection, backend->input.top_level,
                                     backend->windows, room);
    backend->windows[count++] = backend->input.top_level;
    backend->windows[count++] = backend->input.root;
    backend->window_count = count;
}

static bool start(struct x11_backend *backend, struct error *error) {
    const uint32_t events = XCB_EVENT_MASK_EXPOSURE | XCB_EVENT_MASK_STRUCTURE_NOTIFY;
    x11.xcb_change_window_attributes(backend->input.connection, backend->input.top_level,
                                     XCB_CW_EVENT_MASK, &events);
    backend->protocols = x11_find_protocols(backend->input.connection);
    list_windows(backend);
    return x11_input_init(&backend->input, error) &&
           (input_thread_start(&backend->thread, "x11", backend->socket.fd, serve, backend) ||
            FAIL(error, "cannot start a thread"));
}

/* Two surfaces may lie in one top-level window, whose keys can be grabbed only once. */
static struct x11_backend *join_or_start(struct x11_backend *fresh, struct error *error) {
    assert(thread_mutex_is_locked(&lifetime_lock));
    struct x11_backend *backend = backends;
    while (backend && (backend->input.top_level != fresh->input.top_level ||
                       backend->native.display != fresh->native.display ||
                       backend->backend.is_closed || backend->is_lost)) {
        backend = backend->next;
    }
    if (!backend && !start(fresh, error)) {
        return NULL;
    }
    pthread_mutex_lock(&list_lock);
    if (!backend) {
        backend = fresh;
        backend->next = backends;
        backends = backend;
    }
    xcb_window_t window = (xcb_window_t)fresh->native.id;
    if (!has_window(backend, window) && backend->window_count < MAX_WINDOWS) {
        backend->windows[backend->window_count++] = window;
    }
    xcb_queues_set_filter(filter_apps_event);
    pthread_mutex_unlock(&list_lock);
    backend->users++;
    return backend;
}

static void reset_after_fork(void) {
    lifetime_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    list_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    backends = NULL;
    xcb_queues_set_filter(NULL);
    x11_pointer_release();
}

struct input_backend *input_open_x11(const struct native_window *window, struct error *error) {
    static const struct input_backend_ops ops = {poll_events, set_frozen,    wait_for_events,
                                                 to_pixels,   request_frame, close_backend};
    fork_add_reset(reset_after_fork);
    if (!x11_load_library(error)) {
        return NULL;
    }
    struct x11_backend *fresh = calloc(1, sizeof *fresh);
    if (!fresh) {
        error_format(error, "out of memory");
        return NULL;
    }
    *fresh = (struct x11_backend){{&ops},
                                  .fork_generation = fork_generation(),
                                  .native = *window,
                                  .input.lock = PTHREAD_MUTEX_INITIALIZER,
                                  .connection_lock = PTHREAD_MUTEX_INITIALIZER};
    pthread_mutex_lock(&lifetime_lock);
    struct x11_backend *backend = find_window(fresh, error) ? join_or_start(fresh, error) : NULL;
    if (backend != fresh) {
        destroy(fresh);
    }
    pthread_mutex_unlock(&lifetime_lock);
    if (backend && window->kind == NATIVE_XCB) {
        xcb_queues_add(window->display);
    }
    return backend ? &backend->backend : NULL;
}
