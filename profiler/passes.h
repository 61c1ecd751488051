/* Profiling a recorded frame, one replay at a time. Call inside a guard. */
#pragma once

#include "frame_debugger/frame.h"
#include "profiler/profile.h"

struct passes;

/* Calibrates the timer and sorts the draws into buckets. */
struct passes *passes_create(const struct frame *frame, enum timer_kind timer, struct error *error);

/* Replays the frame once. False when that was the last pass. */
bool passes_run_next(struct passes *passes);

/* From 0 to 1. */
double passes_progress(const struct passes *passes);

/* The result, which the caller then owns. Only after the last pass. */
struct profile *passes_take_profile(struct passes *passes);

void passes_destroy(struct passes *passes);
