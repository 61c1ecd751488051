/* The app's draws in a sampled frame, in any context. */
#pragma once

#include "gl/draw.h"
#include "profiler/gl/sampling/repeated_draw.h"
#include "profiler/live/sampled_frame.h"

struct repeated_draw sampled_draws_repeat(const struct gl_draw *draw);

/*
 * Before a draw of a sampled frame. `own` is NULL unless the current surface is that frame's, and
 * `draw` is NULL if it is not known yet. Returns whether sampled_draws_end may have to repeat it.
 */
bool sampled_draws_begin(struct sampled_frame *own, const struct repeated_draw *draw);

/* `draw` is NULL if it cannot be repeated. `why_not` then follows "because". */
void sampled_draws_end(const struct repeated_draw *draw, const char *why_not);

/* Before the current context presents, or is left. */
void sampled_draws_pause(void);

/* At a present: hands over the probes that the GPU has done since. */
void sampled_draws_collect(void);
