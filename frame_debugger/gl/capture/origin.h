/* Taking the stack of the call that is being captured, as cheaply as thousands of draws need. */
#pragma once

#include "base/sandbox.h"
#include "frame_debugger/gl/capture/state.h"
#include "stacks/unwinder.h"

/* Only a trace that is new in this frame is made into a stack. */
struct origin *capture_origin_of_trace(const uintptr_t *pcs, size_t count);

/* NULL where no stack can be had. It is inline, since each frame adds to the unwinder's work. */
static ALWAYS_INLINE struct origin *capture_origin(void) {
    if (!current_capture || !sandbox_keep_out()) {
        return NULL;
    }
    uintptr_t pcs[UNWINDER_MAX_DEPTH];
    size_t count = unwinder_trace(pcs);
    sandbox_let_in();
    return capture_origin_of_trace(pcs, count);
}
