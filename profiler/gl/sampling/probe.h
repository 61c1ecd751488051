/* Splitting a draw of the running app into units, by timing its ablations in a scratch image. */
#pragma once

#include "profiler/gl/sampling/repeated_draw.h"
#include "profiler/gl/timing/query_ring.h"
#include "profiler/gl/timing/timer.h"
#include "profiler/live/sampled_frame.h"

enum {
    PROBE_ROUNDS = 3,
    PROBE_STAMPS = 2 * PROBE_ROUNDS * (ABLATION_COUNT + 1), /* one more span is the floor */
    KNOWN_MESHES = 32,
};

struct mesh_size {
    int64_t triangles;
    double pixels; /* UNKNOWN where it does not matter, or a query has yet to tell */
    GLuint query;
    unsigned uses;
};

/* One context's probes whose timestamps have yet to be read. A zeroed one has none. */
struct late_probes {
    struct query_ring ring;
    struct stamped_probe {
        struct probe_order order;
        size_t rounds;
        bool has_textures;
        struct mesh_size mesh;
        size_t repeats;
        struct timer timer;
        double stamps_ms[PROBE_STAMPS];
    } probes[GPU_FRAMES_IN_FLIGHT];
    struct mesh_size meshes[KNOWN_MESHES]; /* those that were counted by stalling the GPU */
};

struct probe {
    const struct repeated_draw *draw;
    struct probe_order order;
    /* These are for timestamps. Without a calibration, the probe waits for the GPU instead. */
    const struct timer_calibration *calibration;
    struct late_probes *late;
    bool may_be_late; /* its context will call probe_take_ready, and nothing is in a hurry */
};

/* Just after the app's own draw. The result goes to the order's frame, now or once it is ready. */
void probe_run(const struct probe *probe);

/* Never waits. */
void probe_take_ready(struct late_probes *late);
