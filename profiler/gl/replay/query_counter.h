/* Counting pixels on desktop GL, by occlusion queries that are read a batch at a time. */
#pragma once

#include "frame_debugger/gl/frame.h"
#include "profiler/gl/replay/counted_draw.h"

enum {
    QUERY_COUNTER_BATCH = 64
};

/* One for each context. A zeroed one is ready for use. */
struct query_counter {
    GLuint queries[QUERY_COUNTER_BATCH];
    struct pending_query {
        double *pixels;
        GLint samples_per_pixel;
    } pending[QUERY_COUNTER_BATCH];
    size_t pending_count;
};

/* Replays the draw, and counts it. */
void query_counter_replay(struct query_counter *counter, const struct frame *frame,
                          const struct frame_event *event, struct counted_draw draw);

/* Its context must be current. */
void query_counter_finish(struct query_counter *counter);
