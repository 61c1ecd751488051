/* Drawing with the running app's state, but into an image of vhud's, between two of its calls. */
#pragma once

#include "gl/copy/scratch.h"

#define SCRATCH_DRAW_FAILED "vhud's repeat of a draw raised a GL error"

/*
 * Runs `work` inside a guard, with the image `given` as the only render target. For NULL, it makes
 * one that covers the viewport. Returns NULL, or else why nothing could be drawn, in words that
 * follow "because". Any of `hazards` is such a reason.
 */
const char *scratch_draw(unsigned hazards, const struct scratch *given, scratch_work *work,
                         void *data);

/* Likewise, with an image that covers the viewport and has the format of the app's target. */
const char *scratch_draw_like_app(unsigned hazards, scratch_work *work, void *data);

/* Frees both. Negative if either was not read. */
int64_t scratch_count_differing(struct pixels *one, struct pixels *other);
