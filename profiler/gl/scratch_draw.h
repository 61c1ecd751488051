/* Drawing with the running app's state, but into an image of vhud's, between two of its calls. */
#pragma once

#include "gl/copy/pixels.h"

struct scratch_image {
    struct attachment image;
    struct gl_level level;
};

typedef void scratch_work(void *data, const struct scratch_image *scratch);

/*
 * Runs `work` inside a guard, with the image `given` as the only render target. For NULL, it makes
 * one that covers the viewport. Returns NULL, or else why nothing could be drawn, in words that
 * follow "because". Any of `hazards` is such a reason.
 */
const char *scratch_draw(unsigned hazards, const struct scratch_image *given, scratch_work *work,
                         void *data);

/* The pixels have no data if it fails. */
void scratch_read(const struct scratch_image *scratch, struct pixels *pixels);

/* Frees both. Negative if either was not read. */
int64_t scratch_count_differing(struct pixels *one, struct pixels *other);
