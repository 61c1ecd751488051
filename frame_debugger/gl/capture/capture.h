/*
 * Captures one frame, from the thread that presents it and the workers that feed it. The app's
 * calls all still reach the driver. The caller sees to it that only one thread is in here at a
 * time.
 */
#pragma once

#include "frame_debugger/gl/frame.h"

struct capture_surface {
    const void *identity; /* NULL for none */
    struct window_config window;
};

/* Gives the calling thread's surface. Its `window` is costly, and so is filled in on request. */
typedef struct capture_surface capture_surface_getter(bool needs_window);

/* Makes no GL call. Whatever goes wrong is reported by capture_finish. */
void capture_start(capture_surface_getter *get_surface, size_t budget_bytes);

/* Before a worker's first call in a context. False if the frame must go without that context. */
bool capture_admit_worker(struct error *why_not);

/* Around each call that the frame takes. A `spoiled_by` that is not NULL abandons it. */
void capture_enter(bool is_worker, const char *spoiled_by);
void capture_leave(enum gl_id id);

/* Before a call of a thread that has frames of its own. Only those of the first need be noted. */
bool capture_may_write_image(enum gl_id id);
void capture_note_foreign_call(enum gl_id id);

/* Whether the capture is sound and holds no work, so that dropping it loses nothing. */
bool capture_is_empty(void);

/* What to call for a command in place of the driver's function; NULL to call that. */
gl_function capture_intercept(enum gl_id id);

/* Before and after the driver's call. */
void capture_add_draw(const struct gl_draw *draw);
void capture_end_draw(void);

/* Before the driver's call that starts a legacy draw, and after the one that ends it. */
void capture_start_legacy_draw(const struct gl_legacy_draw *legacy);
void capture_end_legacy_draw(const struct gl_legacy_draw *legacy);

/* For the current context's latest draw or clear. It needs no capture_enter. */
void capture_note_sparing(unsigned sparing);

/* After the app has made an EGLImage of a texture or a renderbuffer. */
void capture_note_export(struct gl_object source);

/* Gives the frame up. `reason` follows "because". */
PRINTF_LIKE(1) void capture_abandon(const char *reason, ...);

/* The worker's context that a refusal may be owed to. */
struct capture_suspect {
    unsigned context; /* its number; 0 for none */
    bool is_cause;
};

/*
 * Returns the frame, with the context as the app left it, or NULL and the reason. The caller sets
 * its `ops` and `experiments`.
 */
struct captured_frame *capture_finish(const char *spoiled_by, struct capture_suspect *suspect,
                                      struct error *error);

/* Ends the capture with no frame. */
void capture_discard(const char *reason);
