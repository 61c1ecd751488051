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
enum rung {
    RUNG_FULL,
    RUNG_TINY_TEXTURES,
    RUNG_FLAT,
    RUNG_FLAT_SCISSORED,
    RUNG_SCISSORED,
    RUNG_COUNT,
};

extern const unsigned rung_experiments[RUNG_COUNT];

static inline bool rung_has(enum rung rung, enum experiment_id experiment) {
    return rung_experiments[rung] & EXPERIMENT_BIT(experiment);
}

/* From the time of each rung, less what the timer adds. An UNKNOWN rung gives UNKNOWN units. */
void units_estimate(const double *rung_ms, double *units);

/* Of those that are known. */
double units_sum(const double *units);

/* The largest, if it exceeds `least_ms` and what the known units leave of `whole_ms`. */
enum unit units_bound(const double *units, double whole_ms, double least_ms);
