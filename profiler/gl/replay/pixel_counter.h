/*
 * Counting pixels on GLES, whose occlusion queries only say "some". Each fragment adds one to a
 * channel of an image that stands in for the target's colour. Call inside a guard.
 */
#pragma once

#include "frame_debugger/gl/frame.h"
#include "profiler/replay/profile.h"

enum {
    PIXEL_COUNTER_CHANNELS = 4
};

/* A zeroed canvas is ready for use. */
struct pixel_counter {
    const struct frame_binding *binding; /* NULL until it is set up */
    GLuint framebuffer;                  /* 0 if the driver refused */
    struct gl_level size;
    struct attachment color;
    /* Where the target's depth and stencil cannot be attached: a window's, or with samples. */
    struct attachment own_depth;
    bool own_depth_is_defined;
    struct profile_event *pending[PIXEL_COUNTER_CHANNELS];
    size_t pending_count;
};

/* Every event of the target must pass through here. Sets the pixels of `draw`, unless it is NULL.
 */
void pixel_counter_replay(struct pixel_counter *counter, const struct frame *frame,
                          const struct frame_event *event, struct profile_event *draw);

/* Counts the last draws. It may leave another context current. */
void pixel_counter_finish(struct pixel_counter *counter);
