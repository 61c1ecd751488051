/* Getting one frame captured, on whichever thread draws it. Safe on any thread. */
#pragma once

#include "base/symbol.h"
#include "inject/api/experiment_mask.h"
#include "inject/api/frame.h"

/* Those that this thread's capture began with; NULL while it has none. */
extern THREAD_LOCAL const unsigned *capture_request_experiments;

static inline bool capture_request_is_on_this_thread(void) {
    return capture_request_experiments != NULL;
}

/* What this thread's draws run under. A frame that is being captured keeps what it began with. */
static inline unsigned capture_experiments(void) {
    return capture_request_experiments ? *capture_request_experiments : experiment_mask_effective();
}

/* The capture starts with the next GL call. Does nothing if it is under way. */
void capture_request_arm(size_t budget_bytes, bool needs_surface);

/* Whether a frame is about to be captured, or is being. */
bool capture_request_is_pending(void);

/* Starts a capture that is due. Waits while a frame that shares this context's objects is held. */
void capture_request_before_call(void);

/* After this thread's context or surface has changed. */
void capture_request_after_switch(void);

/* Ends this thread's capture, or starts it over if it is empty. `reason` follows "because". */
void capture_request_give_up(const char *reason);

/* At a present. A captured frame is held until capture_request_release, which destroys it. */
void capture_request_collect(struct capture_report *report);

/* Once the frame's draws are counted: says which of them its capture lacks. */
void capture_request_check_draws(const struct capture_report *report, uint64_t counted);

void capture_request_release(struct captured_frame *frame);

/* Drops the frame that is asked for, or that this thread is capturing. */
void capture_request_cancel(void);
