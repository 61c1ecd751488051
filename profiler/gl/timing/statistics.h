/* The driver's pipeline statistics of the running app's frames, read once they are ready. */
#pragma once

#include "profiler/gl/timing/query_ring.h"

/* One context's. A zeroed one is idle. */
struct statistics {
    bool is_planned;
    bool is_open;
    struct query_ring ring;
    uint64_t serials[GPU_FRAMES_IN_FLIGHT];
};

/* Before the frame's rendering. Does nothing unless the frame `is_planned`. */
void statistics_open(struct statistics *statistics);

/* Gives up the frame, before the app leaves the context or vhud draws in it. */
void statistics_drop(struct statistics *statistics);

void statistics_end_frame(struct statistics *statistics, bool is_whole, uint64_t serial);

/* The next frame that has become ready, if there is one. */
bool statistics_take_ready(struct statistics *statistics, struct frame_statistics *ready);

/* If the app is about to use one of their names or targets, they stop for good. */
void statistics_yield_name(struct statistics *statistics, GLuint name);
void statistics_yield_target(struct statistics *statistics, GLenum target);
