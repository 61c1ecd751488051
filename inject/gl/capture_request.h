/* Getting one frame recorded, on whichever thread draws it. Safe on any thread. */
#pragma once

#include "base/symbol.h"

struct captured_frame;

extern atomic_uint capture_live_experiments;
extern THREAD_LOCAL const unsigned *capture_recorded_experiments;

/* What this thread's draws run under. A frame that is being recorded keeps what it began with. */
static inline unsigned capture_experiments(void) {
    return capture_recorded_experiments
               ? *capture_recorded_experiments
               : atomic_load_explicit(&capture_live_experiments, memory_order_relaxed);
}

/* Recording starts with the next GL call. Does nothing if it is under way. */
void capture_request_arm(size_t budget_bytes, bool needs_surface);

/* Whether a frame is about to be recorded, or is being. */
bool capture_request_is_pending(void);

/* Starts the recording if it is due. Waits while a frame that shares this context's objects is
 * held. */
void capture_request_before_call(void);

/* After this thread's context or surface has changed. */
void capture_request_after_switch(void);

/* Ends this thread's recording, or starts it over if it is still empty. `reason` follows "because".
 */
void capture_request_give_up(const char *reason);

enum capture_outcome {
    CAPTURE_PENDING,
    CAPTURE_RECORDED,
    CAPTURE_REFUSED,
};

struct captured {
    struct captured_frame *frame;
    struct error refusal; /* follows "because" */
};

/* At a present. A recorded frame is held until capture_request_release, which destroys it. */
enum capture_outcome capture_request_collect(struct captured *captured);
void capture_request_release(struct captured *captured);

/* Drops the frame that is asked for, or that this thread is recording. */
void capture_request_cancel(void);
