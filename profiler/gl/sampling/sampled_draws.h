/*
 * The app's draws in a sampled frame. They are timed by waiting for the GPU, since queries would
 * have to be calibrated first. Each function takes a sampler that is not idle.
 */
#pragma once

#include "gl/draw.h"
#include "profiler/live/sampler.h"

/* Around one of the app's draws. `draw` is NULL for glBegin and for a display list. */
void sampler_before_draw(struct sampler *sampler);
void sampler_after_draw(struct sampler *sampler, const struct gl_draw *draw);

void sampler_before_present(struct sampler *sampler);
