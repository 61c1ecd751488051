/* Probes that are timed by timestamps, which may be read frames later. */
#pragma once

#include "profiler/gl/sampling/repeated_draw.h"
#include "profiler/gl/timing/query_ring.h"
#include "profiler/live/sampled_frame.h"

enum {
    PROBE_STAMPS = 2 * PROBE_ROUNDS * (ABLATION_COUNT + 1), /* one more span is the floor */
    KNOWN_MESHES = 32,
};

/* One context's. A zeroed one has none. Only this module looks inside. */
struct stamped_probes {
    struct query_ring ring;
    struct stamped_probe {
        struct probe_order order;
        size_t rounds;
        size_t repeats;
        bool has_textures;
        double floor_ms; /* of the timer */
        struct mesh_size {
            int64_t triangles;
            double pixels; /* UNKNOWN where it does not matter, or a query has yet to tell */
            GLuint query;
            unsigned uses;
        } mesh;
        struct timer timer;
        double stamps_ms[PROBE_STAMPS];
        struct timer real_timer; /* of the app's own draw; with no stamps if that is not timed */
        double real_stamps_ms[2];
    } probes[GPU_FRAMES_IN_FLIGHT];
    struct mesh_size meshes[KNOWN_MESHES]; /* those that were counted by stalling the GPU */
};

/* Each probe begins with this. It may wait for the oldest, and is false without memory. */
bool stamped_probes_begin(struct stamped_probes *probes);

/* Just before and just after the app's own draw, if that is to be timed too. */
void stamped_probes_stamp_real_draw(struct stamped_probes *probes);

/* With the scratch target bound, and before it has depth. */
void stamped_probes_measure_mesh(struct stamped_probes *probes, const struct repeated_draw *draw);

/* With the scratch target bound. Returns whether the GPU has yet to begin the probe. */
bool stamped_probes_issue(struct stamped_probes *probes, const struct repeated_draw *draw,
                          bool has_textures, struct probe_order order,
                          const struct timer_calibration *calibration);

/* A probe that has been issued without an error is kept, until its result goes to its frame. */
void stamped_probes_keep(struct stamped_probes *probes);

void stamped_probes_take_all(struct stamped_probes *probes);

/* Never waits. */
void stamped_probes_take_ready(struct stamped_probes *probes);
