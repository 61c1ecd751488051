/*
 * The event queues of the app's XCB connections, which Xlib reads through too. XCB cannot peek, so
 * what vhud reads during a freeze is kept here, and the app's next reads get it first.
 */
#pragma once

#include <stdbool.h>
#include <xcb/xcb.h>

typedef xcb_generic_event_t *xcb_event_reader(xcb_connection_t *connection);

/*
 * Sees each event once, on any thread. Says whether to keep it from the app. If not, it may
 * allocate another event for the app to get first.
 */
typedef bool xcb_event_filter(xcb_generic_event_t *event, xcb_generic_event_t **first);

/* NULL for none. */
void xcb_queues_set_filter(xcb_event_filter *filter);

/* In place of the app's call to `read`. */
xcb_generic_event_t *xcb_queues_read(xcb_connection_t *connection, xcb_event_reader *read,
                                     bool blocks);

/* For a connection that the app may not have read from yet. */
void xcb_queues_add(xcb_connection_t *connection);
void xcb_queues_remove(xcb_connection_t *connection);

/*
 * Passes what has arrived for the connection that made `window` through the filter, unless a
 * thread of the app's is there to do so. Returns whether events now wait for the app.
 */
bool xcb_queues_read_ahead(xcb_window_t window);
