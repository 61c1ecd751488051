/*
 * An occlusion query counts the samples of every layer. This binds depth and stencil buffers of
 * vhud's own in place of a layered target, whose values make the draw fail in all layers but one.
 */
#pragma once

#include "frame_debugger/gl/frame.h"

struct layer_mask {
    struct gl_object app_target;
    struct gl_object framebuffer;
    struct attachment depth;
    struct attachment stencil;
    state_set app_state;
};

/*
 * `layer` counts from the first that is attached. There, the depth and stencil tests that are on
 * meet the target's own values. layer_mask_end is due even when this fails.
 */
bool layer_mask_begin(struct layer_mask *mask, const struct frame_attachments *target, GLint layer);
void layer_mask_end(struct layer_mask *mask);
