/* The GPU's units. Each one's load is estimated from the time saved by removing its work. */
#pragma once

#include "profiler/experiments.h"

enum unit {
    UNIT_VERTEX,
    UNIT_FRAGMENT,
    UNIT_TEXTURE,
    UNIT_RASTER,
    UNIT_COUNT,
    UNIT_NONE = UNIT_COUNT, /* too cheap to tell */
};

extern const char *const unit_names[UNIT_COUNT + 1];

/* The same draws, with some of their work removed by experiments. */
enum ablation {
    ABLATION_FULL,
    ABLATION_TINY_TEXTURES,
    ABLATION_FLAT,
    ABLATION_FLAT_SCISSORED,
    ABLATION_SCISSORED,
    ABLATION_COUNT,
};

extern const unsigned ablation_experiments[ABLATION_COUNT];

static inline bool ablation_has(enum ablation ablation, enum experiment_id experiment) {
    return ablation_experiments[ablation] & EXPERIMENT_BIT(experiment);
}

/*
 * From the time of each ablation, without the timer's overhead:
 *
 *     vertex   = scissored
 *     texture  = full - tiny_textures
 *     raster   = flat - flat_scissored
 *     fragment = tiny_textures - scissored - raster
 *
 * Each is clamped to [0, full], and is UNKNOWN if one of its terms is.
 */
void units_estimate(const double *ablation_ms, double *units);

enum {
    MIN_MESH_TRIANGLES = 64
};

/* Whether its triangles are so small that setting them up outweighs their pixels, seen or hidden.
 */
bool units_is_fine_mesh(double triangles, double pixels);

/* An empty scissor box saves setting up triangles too, which is most of a fine mesh's raster time.
 */
void units_count_setup_as_vertex(double *units, double whole_ms);

/* Leaves out the UNKNOWN ones. */
double units_sum(const double *units);

/* The largest unit, if it exceeds max(min_ms, whole_ms - units_sum(units)). Else UNIT_NONE. */
enum unit units_bound(const double *units, double whole_ms, double min_ms);
