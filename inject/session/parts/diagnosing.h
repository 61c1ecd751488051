/* Running a diagnosis on the app's frames. Its command stays first in the queue until it ends. */
#pragma once

#include "inject/api/surface.h"

enum diagnosis_state {
    DIAGNOSIS_NONE,
    DIAGNOSIS_RUNNING,
    /* The rest have ended, and are yet to be reported. */
    DIAGNOSIS_DONE,
    DIAGNOSIS_CANCELLED,
    DIAGNOSIS_APP_IDLE,
    DIAGNOSIS_NO_MEMORY,
};

/* For any thread. */
enum diagnosis_state diagnosing_state(void);

static inline bool diagnosing_is_on(void) {
    return diagnosing_state() == DIAGNOSIS_RUNNING;
}

/* On the frames of that surface, from the next one on. */
void diagnosing_start(const struct surface *surface);

/* Returns how the last one ended, and forgets that. */
enum diagnosis_state diagnosing_take_outcome(void);

/* Cancels one that is running. */
void diagnosing_abandon(void);

/* Of the last one that was done; NULL for none. */
const struct verdict *diagnosing_verdict(void);

/* For each frame, in this order. vhud's own work lies between the second and the third. */
void diagnosing_plan(const struct surface *surface, struct frame_plan *plan);
void diagnosing_end_drawing(const struct surface *surface);
void diagnosing_begin_present(const struct surface *surface);
void diagnosing_end_present(struct surface *surface);
