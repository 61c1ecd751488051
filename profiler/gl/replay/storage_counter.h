/*
 * Counting pixels on GLES 3.1. A fragment shader of vhud's adds one to the draw's word of a storage
 * buffer, so one read counts every draw, whatever the size of its target.
 */
#pragma once

#include "frame_debugger/gl/frame.h"
#include "profiler/gl/replay/counted_draw.h"

/* One for each context. A zeroed one is ready for use. */
struct storage_counter {
    GLuint buffer;
    GLuint binding_index;
    ARRAY(double *) pending; /* in the order of the buffer's words */
};

/* Replays the draw, and counts it if its program builds in GLSL ES 3.10. */
void storage_counter_replay(struct storage_counter *counter, const struct frame *frame,
                            const struct frame_event *event, struct counted_draw draw);

/* Its context must be current. */
void storage_counter_finish(struct storage_counter *counter);
