/* Profiling a frozen frame, one pass at a time, so that the window can be served in between. */
#pragma once

#include "profiler/replay/replay_ops.h"

struct passes;

/* How far a profile goes. Each depth includes those before it. */
enum profile_depth {
    PROFILE_TOTALS, /* `totals` and `frame_ms` alone, measured as at any other depth */
    PROFILE_TIMES,  /* each event's time and units */
    PROFILE_PIXELS, /* each draw's pixels */
};

/* Calibrates the timer and labels the events of `profile`, which is new and stays the caller's. */
struct passes *passes_create(const struct replay_ops *ops, const struct captured_frame *frame,
                             struct profile *profile, enum timer_kind setting,
                             enum profile_depth depth, struct error *error);
void passes_destroy(struct passes *passes);

/*
 * Runs one pass, and returns whether the profile's costs have changed. After the last pass the
 * profile is complete.
 */
bool passes_run_next(struct passes *passes);

/* From 0 to 1. It starts again from 0 if the profile changes its timer. */
double passes_progress(const struct passes *passes);
