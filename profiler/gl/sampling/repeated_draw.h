/* A draw that the app has just made, of any kind, for vhud to make again. */
#pragma once

#include "profiler/gl/timing/timer.h"
#include "profiler/units.h"

#include <stdint.h>

struct repeated_draw {
    void (*issue)(const void *data);
    void (*issue_start)(const void *data); /* as gl_draw_issue_start */
    const void *data;
    int64_t triangles; /* negative when unknown */
};

enum {
    PROBE_ROUNDS = 3
};

/* A draw that costs the driver the same, and the GPU nothing. It gives the floor of a reading. */
static inline struct repeated_draw repeated_draw_cut(const struct repeated_draw *draw) {
    return (struct repeated_draw){draw->issue_start, draw->issue_start, draw->data};
}

/* Without textures, two of the ablations are the same draw. */
static inline bool repeated_draw_needs(enum ablation ablation, bool has_textures) {
    return has_textures || ablation != ABLATION_TINY_TEXTURES;
}

/* How many of them take `min_ms`. */
size_t repeated_draw_count(double draw_ms, double min_ms, size_t max);

/* Gives the timer a stamp on either side of the repeats. With `overlaps`, one more comes first. */
void repeated_draw_time(const struct repeated_draw *draw, enum ablation ablation, size_t repeats,
                        bool overlaps, struct timer *timer);
