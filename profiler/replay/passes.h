/* Profiling a recorded frame, one replay at a time. Call inside a guard. */
#pragma once

#include "frame_debugger/gl/frame.h"
#include "profiler/replay/profile.h"

struct passes;

/* Calibrates the timer and labels the events of `profile`, which is new and stays the caller's. */
struct passes *passes_create(const struct frame *frame, struct profile *profile,
                             enum timer_kind timer, struct error *error);
void passes_destroy(struct passes *passes);

/* Replays the frame once, and updates the profile's costs. After the last pass it is complete. */
void passes_run_next(struct passes *passes);

/* From 0 to 1. */
double passes_progress(const struct passes *passes);
