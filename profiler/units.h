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
 * Divides the time of the full draw by the times of its ablations, without the timer's overhead:
 *
 *     vertex   = scissored
 *     texture  = full - tiny_textures
 *     fragment = tiny_textures - scissored - (flat - flat_scissored)
 *     raster   = the rest
 *
 * Each takes no more than those before it have left. Without the flat shader's times, the last two
 * are UNKNOWN.
 */
void units_estimate(const double *ablation_ms, double *units);

/* Stretches the pixels' units until all add up to `ms`. */
void units_fit_pixels(double *units, double ms);

enum {
    MIN_MESH_TRIANGLES = 64,
    /* An event of so many times the timer's overhead loses little by being timed on its own. */
    MIN_OWN_SPAN = 20,
};

/*
 * An empty scissor box saves setting up triangles too. This is the share of a draw's raster time
 * that goes to that, by the pixels that it covers, seen or hidden. It is 0 if they are UNKNOWN.
 */
double units_setup_share(double triangles, double pixels);

void units_count_setup_as_vertex(double *units, double setup_share);

/* Leaves out the UNKNOWN ones. */
double units_sum(const double *units);

/* The largest unit, if it exceeds max(min_ms, whole_ms - units_sum(units)). Else UNIT_NONE. */
enum unit units_bound(const double *units, double whole_ms, double min_ms);
