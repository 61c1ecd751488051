/*
 * The app's draws in a sampled frame. They are always timed by waiting for the GPU, because a
 * probe needs each time at once.
 */
#pragma once

#include "gl/draw.h"
#include "profiler/live/sampler.h"

/* Around a draw of a sampled frame. `draw` is NULL for glBegin and for a display list. */
void sampler_before_draw(struct sampler *sampler);
void sampler_after_draw(struct sampler *sampler, const struct gl_draw *draw);

void sampler_before_present(struct sampler *sampler);
