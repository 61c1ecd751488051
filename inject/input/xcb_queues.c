#include "inject/input/xcb_queues.h"

#include "base/array.h"
#include "inject/input/x11_library.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

enum {
    MAX_CONNECTIONS = 32
};

/* `lock` is held across XCB's polls, which keeps the order, but never across its wait. */
struct queue {
    _Atomic(xcb_connection_t *) connection;
    pthread_mutex_t lock;
    int waiters;
    ARRAY(xcb_generic_event_t *) read_ahead;
    size_t taken;
};

static struct queue queues[MAX_CONNECTIONS];
static _Atomic(xcb_event_filter *) current_filter;

void xcb_queues_set_filter(xcb_event_filter *filter) {
    current_filter = filter;
}

static struct queue *find(const xcb_connection_t *connection) {
    for (struct queue *queue = queues; connection && queue < queues + MAX_CONNECTIONS; queue++) {
        if (queue->connection == connection) {
            return queue;
        }
    }
    return NULL;
}

/* NULL with too many connections, whose events are then only filtered. */
static struct queue *find_or_add(xcb_connection_t *connection) {
    struct queue *found = find(connection);
    for (size_t i = 0; connection && !found && i < MAX_CONNECTIONS; i++) {
        xcb_connection_t *owner = NULL;
        if (atomic_compare_exchange_strong(&queues[i].connection, &owner, connection) ||
            owner == connection) {
            found = &queues[i];
        }
    }
    return found;
}

struct reading {
    xcb_generic_event_t *event;
    xcb_generic_event_t *first; /* what the filter has put before it, or NULL */
};

static struct reading read_filtered(xcb_connection_t *connection, xcb_event_reader *read) {
    for (;;) {
        xcb_generic_event_t *first = NULL;
        xcb_generic_event_t *event = read(connection);
        xcb_event_filter *filter = current_filter;
        int app_errno = errno;
        bool is_hidden = event && filter && filter(event, &first);
        errno = app_errno;
        if (!is_hidden) {
            return (struct reading){event, first};
        }
        free(event);
    }
}

/* Returns the earlier of the two, and keeps the other for the next read if there is room. */
static xcb_generic_event_t *take_first(struct queue *queue, struct reading reading) {
    xcb_generic_event_t **slot = queue && reading.first ? ARRAY_PUSH(&queue->read_ahead) : NULL;
    if (!slot) {
        free(reading.first);
        return reading.event;
    }
    *slot = reading.event;
    return reading.first;
}

static xcb_generic_event_t *take_oldest(struct queue *queue) {
    if (queue->taken == queue->read_ahead.count) {
        return NULL;
    }
    xcb_generic_event_t *event = queue->read_ahead.items[queue->taken++];
    if (queue->taken == queue->read_ahead.count) {
        queue->taken = 0;
        queue->read_ahead.count = 0;
    }
    return event;
}

xcb_generic_event_t *xcb_queues_read(xcb_connection_t *connection, xcb_event_reader *read,
                                     bool blocks) {
    struct queue *queue = find_or_add(connection);
    if (!queue) {
        return take_first(NULL, read_filtered(connection, read));
    }
    pthread_mutex_lock(&queue->lock);
    xcb_generic_event_t *event = take_oldest(queue);
    if (!event && blocks) {
        queue->waiters++;
        pthread_mutex_unlock(&queue->lock);
        struct reading reading = read_filtered(connection, read);
        pthread_mutex_lock(&queue->lock);
        event = take_first(queue, reading);
        queue->waiters -= queue->waiters > 0;
    } else if (!event) {
        event = take_first(queue, read_filtered(connection, read));
    }
    pthread_mutex_unlock(&queue->lock);
    return event;
}

void xcb_queues_add(xcb_connection_t *connection) {
    find_or_add(connection);
}

void xcb_queues_remove(xcb_connection_t *connection) {
    for (struct queue *queue; (queue = find(connection));) {
        pthread_mutex_lock(&queue->lock);
        for (xcb_generic_event_t *event; (event = take_oldest(queue));) {
            free(event);
        }
        queue->waiters = 0;
        queue->connection = NULL;
        pthread_mutex_unlock(&queue->lock);
    }
}

static bool has_made(xcb_connection_t *connection, xcb_window_t window) {
    const xcb_setup_t *setup = connection ? x11.xcb_get_setup(connection) : NULL;
    return setup && (window & ~setup->resource_id_mask) == setup->resource_id_base;
}

/* Room is made first, since an event that has been read must not be lost. */
static void read_ahead(struct queue *queue) {
    while (ARRAY_PUSH(&queue->read_ahead)) {
        size_t index = queue->read_ahead.count - 1;
        xcb_generic_event_t *event =
            take_first(queue, read_filtered(queue->connection, x11.xcb_poll_for_event));
        if (!event) {
            queue->read_ahead.count--;
            return;
        }
        queue->read_ahead.items[index] = event;
    }
}

bool xcb_queues_read_ahead(xcb_window_t window) {
    bool has_events = false;
    for (struct queue *queue = queues; queue < queues + MAX_CONNECTIONS; queue++) {
        if (pthread_mutex_trylock(&queue->lock) != 0) {
            continue;
        }
        if (!queue->waiters && has_made(queue->connection, window)) {
            read_ahead(queue);
            has_events |= queue->read_ahead.count > 0;
        }
        pthread_mutex_unlock(&queue->lock);
    }
    return has_events;
}
