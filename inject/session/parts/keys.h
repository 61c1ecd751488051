/* The keys that are pressed on the window that is being presented, turned into commands. */
#pragma once

#include "hud/bindings.h"
#include "inject/api/surface.h"

/* Once a frame: opens the window's input back end when that is due, and polls it. */
void keys_poll_window(struct surface *surface);

/* Queues the commands of the keys that have been pressed. */
void keys_queue_commands(void);
void keys_queue_binding(const struct binding *binding);

/* Asks an app that draws only on demand for the frame that a key or a request waits for. */
void keys_request_frame(struct surface *surface);
