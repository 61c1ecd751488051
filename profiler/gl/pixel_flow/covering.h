/*
 * Whether draws replace every pixel of a target that the app does not clear, as a post-processing
 * pass does, or a scene with its sky. A trial issues each draw again, over black and over white.
 * Any pixel that the draws leave tells the two apart.
 */
#pragma once

#include "gl/copy/scratch.h"
#include "gl/draw.h"
#include "profiler/gl/pixel_flow/parts.h"

/* A context has one, for its current run of draws to the same targets. */
struct covering_trial {
    bool is_open;
    struct targets targets;
    struct scratch scratches[2];
    unsigned frame;
    size_t draws;
    bool has_tested_depth;
    bool depth_may_mask; /* it may reject a fragment where no colour has been drawn */
};

/*
 * All of these go just before the app's draw or copy, and may wait for the GPU. The trial stays
 * open if the answer is COVERING_PENDING.
 */
enum covering covering_begin(const struct gl_draw *draw, const struct known_targets *known,
                             unsigned frame);

/* Adds the draw to an open trial, or ends that if the run is over. `draw` is NULL for a legacy
 * draw. */
void covering_follow(const struct gl_draw *draw, const struct known_targets *known, unsigned frame);

/* Ends any open trial, and reports a failure to persistence_refute_covering. */
void covering_end(void);
