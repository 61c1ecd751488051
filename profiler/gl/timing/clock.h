/*
 * Timing the running app's frames on the GPU, from its first rendering call to the present. Queries
 * sit in a ring, and are read only once they are ready.
 */
#pragma once

#include "profiler/gl/timing/timer.h"
#include "profiler/scopes.h"

#define GPU_CLOCK_NO_TARGET UINT32_MAX

enum {
    GPU_RING = 5,
    GPU_MAX_MARKS = 2 * GPU_MAX_SCOPES + 2,
};

struct gpu_plan {
    enum gpu_method method;
    bool wants_scopes;
};

/* A zeroed clock is idle. */
struct gpu_clock {
    struct gpu_plan plan;
    bool is_running;
    bool has_yielded;
    bool uses_groups;
    bool has_seen_group;
    GLuint target;
    int depth;
    size_t open[GPU_MAX_DEPTH]; /* scopes; GPU_MAX_SCOPES for one that was left out */
    size_t begun;
    size_t read;
    struct gpu_frame {
        struct gpu_scopes scopes;
        size_t scope_marks[GPU_MAX_SCOPES][2];
        struct timer timer;
        GLuint queries[GPU_MAX_MARKS];
        double marks_ms[GPU_MAX_MARKS];
    } frames[GPU_RING];
};

/* Makes no GL call. GPU_BY_FINISH needs the call clock to be on. */
void gpu_clock_plan(struct gpu_clock *clock, struct gpu_plan plan);
void gpu_clock_render_to(struct gpu_clock *clock, GLuint framebuffer);

/* On the current context's clock. A negative `length` means all. */
void gpu_clock_push_group(const char *name, GLsizei length);
void gpu_clock_pop_group(void);

/* `is_whole` says whether the frame is to be kept. */
void gpu_clock_end_frame(struct gpu_clock *clock, bool is_whole, uint64_t serial);

/* The next frame that has become ready, or NULL. It holds until another frame is planned. */
const struct gpu_scopes *gpu_clock_take_ready(struct gpu_clock *clock);

/* If the name is one of the clock's, it stops using queries for good. */
void gpu_clock_yield(struct gpu_clock *clock, GLuint name);
