/*
 * Timing the running app's frames on the GPU, from the first rendering call to the present: the
 * whole frame, its scopes, and the sampler's spans of draws.
 */
#pragma once

#include "profiler/gl/timing/query_ring.h"
#include "profiler/gl/timing/timer.h"
#include "profiler/live/head_start.h"
#include "profiler/live/sampled_frame.h"

/* In place of a framebuffer, for a compute dispatch. */
#define GPU_CLOCK_NO_TARGET UINT32_MAX

struct gpu_plan {
    enum gpu_method method;
    bool wants_scopes;
    /* These are for GPU_BY_QUERIES. */
    bool wants_spans; /* in place of the frame's time, to which their timestamps would add */
    bool needs_time;  /* it gets a head start even if none is due */
    bool is_thrifty;  /* the next head start waits longer */
    bool is_between_passes;
    double filler_draw_ms; /* 0 if there can be no head start */
    double frame_ms;       /* the usual time from one present to the next */
};

/* One context's. A zeroed clock is idle. */
struct gpu_clock {
    struct gpu_plan plan;
    bool is_running;
    bool uses_groups; /* as its scopes, because the last frame had debug groups */
    bool has_seen_group;
    bool shares_frames; /* with other contexts, so that a head start would be in vain */
    GLuint target;
    int depth;
    size_t open[GPU_MAX_DEPTH]; /* scopes; GPU_MAX_SCOPES for one that was left out */
    int64_t began_ns;
    bool has_ended; /* at a wait of the app's, unless it renders again */
    size_t early_ends;
    uint64_t latency; /* of the last frame that was read, in frames */
    struct head_start head_start;
    struct {
        size_t count;      /* 0 once their timestamps have been read */
        double awaited_ms; /* by vhud; 0 until it has waited */
        struct timer timer;
        double stamps_ms[2];
    } fillers; /* of the last head start */
    struct query_ring ring;
    struct gpu_frame {
        struct gpu_scopes scopes;
        size_t scope_stamps[GPU_MAX_SCOPES][2];
        struct issued_frame issued;
        size_t end_stamp;
        bool is_whole;
        struct draw_task spans_task;
        size_t span_edges;
        uint16_t edge_stamps[MAX_DRAW_SPANS];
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

static inline bool gpu_clock_times_spans(const struct gpu_clock *clock) {
    return clock->is_running && clock->plan.wants_spans;
}

/* Before a lane's first draw, and after each span but the last. The times go to the task's frame.
 */
void gpu_clock_add_span_edge(struct gpu_clock *clock, const struct draw_task *task);

/*
 * Before the app waits for all of its work, after which the GPU is idle. Returns whether the next
 * gpu_clock_render_to must not be left out.
 */
bool gpu_clock_before_wait(struct gpu_clock *clock);

/* The frame's time is kept only if it `is_whole`, which means that this context made all its draws.
 */
void gpu_clock_end_frame(struct gpu_clock *clock, bool is_whole, uint64_t serial);

/* Accounts for the last head start, if the GPU is through with it. Never waits. */
void gpu_clock_take_fillers(struct gpu_clock *clock);

/* At the end of frame `serial`: the next that has become ready, or NULL. It holds until a plan. */
const struct gpu_scopes *gpu_clock_take_ready(struct gpu_clock *clock, uint64_t serial);

/* Once the ready frames have been taken: how long before frame `serial` the GPU's present one was.
 */
uint64_t gpu_clock_frames_behind(const struct gpu_clock *clock, uint64_t serial);

/* Before the app uses a query name. If it is the clock's, the clock gives up queries for good. */
void gpu_clock_yield(struct gpu_clock *clock, GLuint name);
