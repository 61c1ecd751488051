/* Getting one frame captured, from the thread that presents it and its workers. Safe on any thread.
 */
#pragma once

#include "base/symbol.h"
#include "gl/context.h"
#include "inject/api/experiment_mask.h"
#include "inject/api/frame.h"

/* Those that the capture began with, on the thread that will present its frame; else NULL. */
extern THREAD_LOCAL const unsigned *capture_request_experiments;

static inline bool capture_request_is_on_this_thread(void) {
    return capture_request_experiments != NULL;
}

/* What this thread's draws run under. A frame that is being captured keeps what it began with. */
static inline unsigned capture_experiments(void) {
    return capture_request_experiments ? *capture_request_experiments : experiment_mask_effective();
}

/* As each frame begins. A capture that it asks for starts with the next GL call. */
void capture_request_plan(const struct frame_plan *plan);

/* As api_ops.change_capture. */
void capture_request_change_plan(const struct frame_plan *plan);

/* After a clear or a blit, which begins a frame just as a draw does. */
void capture_request_note_pixels(void);

/* Whether a frame is about to be captured, or is being. */
bool capture_request_is_pending(void);

/*
 * Before a call of the app's. Waits while a frame with this context's objects is held. If it is
 * true, the call is captured, and capture_request_end_call must follow it.
 */
bool capture_request_begin_call(enum gl_id id);
void capture_request_end_call(enum gl_id id);

/* The same around making a context current, which a replay may have borrowed. NULL is allowed. */
bool capture_request_begin_bind(const struct gl_context *context);
void capture_request_end_bind(void);

/* For the clear that this thread has just made. */
void capture_request_note_sparing(unsigned sparing);

/* Ends this thread's capture, or starts it over if it is empty. `reason` follows "because". */
void capture_request_give_up(const char *reason);

/* Has the frame refused, whichever thread presents it. `reason` is a literal. */
void capture_request_spoil(const char *reason);

/*
 * At a present: the first before the frame's draws are counted, and the second just after. A
 * captured frame is held until capture_request_release, which destroys it.
 */
void capture_request_collect(struct capture_report *report);
void capture_request_end_frame(const struct capture_report *report, uint64_t counted_draws);
void capture_request_release(struct captured_frame *frame);

/* Drops the frame that is asked for, or that is being captured. */
void capture_request_cancel(void);
