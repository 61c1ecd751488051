/* Timing the running app's frames on the GPU, from the first rendering call to the present. */
#pragma once

#include "profiler/gl/timing/query_ring.h"
#include "profiler/gl/timing/timer.h"

/* In place of a framebuffer, for a compute dispatch. */
#define GPU_CLOCK_NO_TARGET UINT32_MAX

struct gpu_plan {
    enum gpu_method method;
    bool wants_scopes;
};

/* One context's. A zeroed clock is idle. */
struct gpu_clock {
    struct gpu_plan plan;
    bool is_running;
    bool uses_groups; /* as its scopes, because the last frame had debug groups */
    bool has_seen_group;
    GLuint target;
    int depth;
    size_t open[GPU_MAX_DEPTH]; /* scopes; GPU_MAX_SCOPES for one that was left out */
    struct query_ring ring;
    struct gpu_frame {
        struct gpu_scopes scopes;
        size_t scope_stamps[GPU_MAX_SCOPES][2];
        struct timer timer;
        double stamps_ms[QUERY_RING_MAX_QUERIES];
    } frames[GPU_FRAMES_IN_FLIGHT];
};

/* Says how to time the next frame, and makes no GL call. GPU_BY_FINISH needs the call clock. */
void gpu_clock_plan(struct gpu_clock *clock, struct gpu_plan plan);

/* Before the app renders. The first call of a frame starts the clock. */
void gpu_clock_render_to(struct gpu_clock *clock, GLuint framebuffer);

/* With a negative `length`, the name ends at its NUL. */
void gpu_clock_push_group(struct gpu_clock *clock, const char *name, GLsizei length);
void gpu_clock_pop_group(struct gpu_clock *clock);

/* The frame is kept only if it `is_whole`, which means that this context made all its draws. */
void gpu_clock_end_frame(struct gpu_clock *clock, bool is_whole, uint64_t serial);

/* The next frame that has become ready, or NULL. It is valid until another frame is planned. */
const struct gpu_scopes *gpu_clock_take_ready(struct gpu_clock *clock);

/* Before the app uses a query name. If it is the clock's, the clock gives up queries for good. */
void gpu_clock_yield(struct gpu_clock *clock, GLuint name);
