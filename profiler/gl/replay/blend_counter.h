/*
 * Counting pixels on any GLES, whose occlusion queries tell only whether any passed. Each fragment
 * adds one to a channel of a scratch image that replaces the target's colour, so one read counts
 * four draws.
 */
#pragma once

#include "frame_debugger/gl/frame.h"
#include "gl/copy/scratch.h"
#include "profiler/gl/replay/counted_draw.h"

enum {
    BLEND_COUNTER_CHANNELS = 4
};

/* One for each render target. A zeroed one is ready for use. */
struct blend_counter {
    const struct frame_binding *binding; /* NULL until it is set up */
    GLuint framebuffer;                  /* 0 if the driver refused */
    struct scratch color;
    /* Replaces a depth and stencil image that cannot be attached: a window's, or a multisampled
     * one. */
    struct attachment own_depth;
    bool own_depth_is_defined;
    double *pending[BLEND_COUNTER_CHANNELS];
    size_t pending_count;
};

/* Replays each event of the target. It is counted unless `draw.pixels` is NULL. */
void blend_counter_replay(struct blend_counter *counter, const struct frame *frame,
                          const struct frame_event *event, struct counted_draw draw);

/* Counts the last draws. It may leave another context current. */
void blend_counter_finish(struct blend_counter *counter);
