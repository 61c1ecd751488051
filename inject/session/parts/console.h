/* The console's part in a frame: checking the app's calls, and advice on what they do. */
#pragma once

#include "base/messages.h"
#include "inject/api/surface.h"

/* One for each surface. NULL without memory. */
struct console *console_create(void);
void console_destroy(struct console *console);

/* The surface is NULL for the first frame. */
void console_plan(struct surface *surface, struct frame_plan *plan);
void console_collect(struct surface *surface);

/* Up to date as of this call. It requests the names of their stacks. */
const struct message_list *console_messages(void);
