/* Running a diagnosis on the app's frames. Its command stays first in the queue until it ends. */
#pragma once

#include "inject/api/surface.h"
#include "profiler/live/verdict.h"

enum diagnosis_state {
    DIAGNOSIS_NONE,
    DIAGNOSIS_RUNNING,
    /* The rest have ended, and are yet to be reported. */
    DIAGNOSIS_DONE,
    DIAGNOSIS_CANCELLED,
    DIAGNOSIS_NO_MEMORY,
};

/* For any thread. */
enum diagnosis_state diagnosing_state(void);

static inline bool diagnosing_is_on(void) {
    return diagnosing_state() == DIAGNOSIS_RUNNING;
}

/* On the frames of that surface, from the next one on. */
void diagnosing_start(struct surface *surface);

/* Returns how the last one ended, and forgets that. */
enum diagnosis_state diagnosing_take_outcome(void);

/* Cancels one that is running. */
void diagnosing_abandon(void);

/* Of the last one that was done; NULL for none. */
const struct verdict *diagnosing_verdict(void);

/* The experiments that the coming frames may run under. */
unsigned diagnosing_expected_experiments(void);

/* Whether the calls of this surface's frame are being timed for it. */
bool diagnosing_times_calls(const struct surface *surface);

/* While it needs a frame, the second replays the one that has been captured, if there is one. */
bool diagnosing_needs_capture(void);
void diagnosing_replay(void);

/* For each frame, in this order. */
void diagnosing_plan(const struct surface *surface, struct frame_plan *plan);
void diagnosing_end_drawing(const struct surface *surface);
void diagnosing_publish(const struct surface *surface, const struct frame_duration *time);
