/* The GPU's units, whose loads are estimated from what taking each one's work away saves. */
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

/* The ladder: the same work, with more and more of it taken away. */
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

/* From the time of each ablation, less what the timer adds. An UNKNOWN ablation gives UNKNOWN
 * units. */
void units_estimate(const double *ablation_ms, double *units);

/* Of those that are known. */
double units_sum(const double *units);

/* The largest, if it exceeds `min_ms` and what the known units leave of `whole_ms`. */
enum unit units_bound(const double *units, double whole_ms, double min_ms);
