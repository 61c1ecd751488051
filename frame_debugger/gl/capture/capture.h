/* Captures one frame of this thread's calls. The app's calls all still reach the driver. */
#pragma once

#include "frame_debugger/gl/frame.h"

/* Starts on the current context. Whatever goes wrong is reported by capture_finish. */
void capture_start(const void *surface, const struct window_config *window, size_t budget_bytes);

/* After the app has made another context or surface current, or none. */
void capture_switch(const void *surface, const struct window_config *window);

/* Whether the capture is sound and has rendered nothing, so that dropping it loses nothing. */
bool capture_is_empty(void);

/* What to call for a command in place of the driver's function; NULL to call that. */
gl_function capture_intercept(enum gl_id id);

/* Before and after the driver's call. */
void capture_add_draw(const struct gl_draw *draw);
void capture_end_draw(void);

/* Before the driver's call that starts a legacy draw, and after the one that ends it. */
void capture_start_legacy_draw(const struct gl_legacy_draw *legacy);
void capture_end_legacy_draw(const struct gl_legacy_draw *legacy);

/* For the draw or the clear that was captured last. */
void capture_note_sparing(unsigned sparing);

/* After the app has made an EGLImage of a texture or a renderbuffer. */
void capture_note_export(struct gl_object source);

/* Gives the frame up. `reason` follows "because". */
PRINTF_LIKE(1) void capture_abandon(const char *reason, ...);

/*
 * Returns the frame, with the context as the app left it, or NULL and the reason. The caller sets
 * its `ops` and `experiments`.
 */
struct captured_frame *capture_finish(const struct window_config *window, struct error *error);
