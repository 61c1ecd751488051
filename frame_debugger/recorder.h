/* Records one frame of this thread's calls. The app's calls all still reach the driver. */
#pragma once

#include "frame_debugger/frame.h"

/* Starts on the current context. Whatever goes wrong is reported by recorder_finish. */
void recorder_start(const struct window_shape *window, size_t budget_bytes);
bool recorder_is_started(void);

/* Whether the recording is sound and has rendered nothing, so that dropping it loses nothing. */
bool recorder_is_empty(void);

/* What to call for a command in place of the driver's function; NULL to call that. */
gl_function recorder_intercept(enum gl_id id);
void recorder_add_draw(const struct gl_draw *draw);

/* Gives the frame up. The recorded context must still be current. `reason` follows "because". */
PRINTF_LIKE(1) void recorder_abandon(const char *reason, ...);

/* The frame, with the context as the app left it, or NULL and the reason. */
struct frame *recorder_finish(const struct window_shape *window, struct error *error);
