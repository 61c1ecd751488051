/* Records one frame of this thread's calls. The app's calls all still reach the driver. */
#pragma once

#include "frame_debugger/frame.h"

/* Starts on the current context. Whatever goes wrong is reported by recorder_finish. */
void recorder_start(const void *surface, const struct window_shape *window, size_t budget_bytes);

/* After the app has made another context or surface current, or none. */
void recorder_switch(const void *surface, const struct window_shape *window);

/* Whether the recording is sound and has rendered nothing, so that dropping it loses nothing. */
bool recorder_is_empty(void);

/* What to call for a command in place of the driver's function; NULL to call that. */
gl_function recorder_intercept(enum gl_id id);
/* Before and after the driver's call. */
void recorder_add_draw(const struct gl_draw *draw);
void recorder_end_draw(void);

/* Before the driver's call that starts a shape, and after the one that ends it. */
void recorder_start_shape(const struct gl_shape *shape);
void recorder_end_shape(const struct gl_shape *shape);

/* For the draw or the clear that was recorded last. */
void recorder_note_sparing(unsigned sparing);

/* After the app has made an EGLImage of a texture or a renderbuffer. */
void recorder_note_export(struct gl_object source);

/* Gives the frame up. `reason` follows "because". */
PRINTF_LIKE(1) void recorder_abandon(const char *reason, ...);

/* The frame, with the context as the app left it, or NULL and the reason. */
struct frame *recorder_finish(const struct window_shape *window, struct error *error);
