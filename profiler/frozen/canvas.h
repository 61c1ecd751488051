/*
 * Counting pixels on GLES, whose occlusion queries only say "some". Each fragment adds one to a
 * channel of an image that stands in for the target's colour. Call inside a guard.
 */
#pragma once

#include "frame_debugger/frame.h"
#include "profiler/frozen/profile.h"

enum {
    CANVAS_CHANNELS = 4
};

/* A zeroed canvas is ready for use. */
struct canvas {
    const struct frame_place *place; /* NULL until it is set up */
    GLuint framebuffer;              /* 0 if the driver refused */
    struct gl_level size;
    struct attachment color;
    /* Where the target's depth and stencil cannot be attached: a window's, or with samples. */
    struct attachment own_depth;
    bool own_depth_is_defined;
    struct profile_event *pending[CANVAS_CHANNELS];
    size_t pending_count;
};

/* Every event of the target must pass through here. Sets the pixels of `draw`, unless it is NULL.
 */
void canvas_replay(struct canvas *canvas, const struct frame *frame,
                   const struct frame_event *event, struct profile_event *draw);

/* Counts the last draws. It may leave another context current. */
void canvas_finish(struct canvas *canvas);
