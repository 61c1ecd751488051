#include "profiler/units.h"

#include "base/number.h"

const char *const unit_names[UNIT_COUNT + 1] = {"vertex", "fragment", "texture", "raster", "none"};

enum {
    TINY = EXPERIMENT_BIT(EXPERIMENT_2X2),
    FLAT = EXPERIMENT_BIT(EXPERIMENT_FLAT_SHADER),
    SCISSORED = EXPERIMENT_BIT(EXPERIMENT_NULL_VIEWPORT),
};

const unsigned rung_experiments[RUNG_COUNT] = {
    [RUNG_TINY_TEXTURES] = TINY,
    [RUNG_FLAT] = TINY | FLAT,
    [RUNG_FLAT_SCISSORED] = TINY | FLAT | SCISSORED,
    [RUNG_SCISSORED] = TINY | SCISSORED,
};

static double clamp_estimate(double ms, double most_ms) {
    return number_known(ms) ? CLAMP(ms, 0, most_ms) : UNKNOWN;
}

void units_estimate(const double *rung_ms, double *units) {
    double full_ms = MAX_OF(rung_ms[RUNG_FULL], 0);
    /* A flat shader may let the linker drop vertex work, so it is compared with itself. */
    double raster_ms = clamp_estimate(rung_ms[RUNG_FLAT] - rung_ms[RUNG_FLAT_SCISSORED], full_ms);
    double pixel_ms = rung_ms[RUNG_TINY_TEXTURES] - rung_ms[RUNG_SCISSORED];
    units[UNIT_VERTEX] = clamp_estimate(rung_ms[RUNG_SCISSORED], full_ms);
    units[UNIT_FRAGMENT] = clamp_estimate(pixel_ms - raster_ms, full_ms);
    units[UNIT_TEXTURE] = clamp_estimate(full_ms - rung_ms[RUNG_TINY_TEXTURES], full_ms);
    units[UNIT_RASTER] = raster_ms;
}

double units_sum(const double *units) {
    double sum = 0;
    for (size_t unit = 0; unit < UNIT_COUNT; unit++) {
        sum += number_known(units[unit]) ? units[unit] : 0;
    }
    return sum;
}

enum unit units_bound(const double *units, double whole_ms, double least_ms) {
    double to_beat = MAX_OF(least_ms, whole_ms - units_sum(units));
    enum unit bound = UNIT_NONE;
    for (enum unit unit = 0; unit < UNIT_COUNT; unit++) {
        if (units[unit] > to_beat) {
            to_beat = units[unit];
            bound = unit;
        }
    }
    return bound;
}
