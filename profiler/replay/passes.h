/* Profiling a frozen frame, one pass at a time, so that the window can be served in between. */
#pragma once

#include "profiler/replay/replay_ops.h"

struct passes;

/* Calibrates the timer and labels the events of `profile`, which is new and stays the caller's. */
struct passes *passes_create(const struct replay_ops *ops, const struct captured_frame *frame,
                             struct profile *profile, enum timer_kind setting, struct error *error);
void passes_destroy(struct passes *passes);

/* Runs one pass and updates the profile's costs. After the last pass the profile is complete. */
void passes_run_next(struct passes *passes);

/* From 0 to 1. */
double passes_progress(const struct passes *passes);
