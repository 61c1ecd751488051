#include "profiler/units.h"

#include "base/number.h"

const char *const unit_names[UNIT_COUNT + 1] = {"vertex", "fragment", "texture", "raster", "none"};

enum {
    TINY = EXPERIMENT_BIT(EXPERIMENT_2X2),
    FLAT = EXPERIMENT_BIT(EXPERIMENT_FLAT_SHADER),
    SCISSORED = EXPERIMENT_BIT(EXPERIMENT_NULL_VIEWPORT),
};

const unsigned ablation_experiments[ABLATION_COUNT] = {
    [ABLATION_TINY_TEXTURES] = TINY,
    [ABLATION_FLAT] = TINY | FLAT,
    [ABLATION_FLAT_SCISSORED] = TINY | FLAT | SCISSORED,
    [ABLATION_SCISSORED] = TINY | SCISSORED,
};

static double clamp_estimate(double ms, double max_ms) {
    return number_known(ms) ? CLAMP(ms, 0, max_ms) : UNKNOWN;
}

void units_estimate(const double *ablation_ms, double *units) {
    double full_ms = MAX_OF(ablation_ms[ABLATION_FULL], 0);
    /* A flat shader may let the linker drop vertex work, so it is compared with itself. */
    double raster_ms =
        clamp_estimate(ablation_ms[ABLATION_FLAT] - ablation_ms[ABLATION_FLAT_SCISSORED], full_ms);
    double pixel_ms = ablation_ms[ABLATION_TINY_TEXTURES] - ablation_ms[ABLATION_SCISSORED];
    units[UNIT_VERTEX] = clamp_estimate(ablation_ms[ABLATION_SCISSORED], full_ms);
    units[UNIT_FRAGMENT] = clamp_estimate(pixel_ms - raster_ms, full_ms);
    units[UNIT_TEXTURE] = clamp_estimate(full_ms - ablation_ms[ABLATION_TINY_TEXTURES], full_ms);
    units[UNIT_RASTER] = raster_ms;
}

bool units_is_fine_mesh(double triangles, double pixels) {
    const double max_pixels = 8; /* of a triangle on average, culled ones included */
    return triangles >= MIN_MESH_TRIANGLES && pixels < max_pixels * triangles;
}

void units_count_setup_as_vertex(double *units, double whole_ms) {
    if (number_known(units[UNIT_RASTER])) {
        units[UNIT_VERTEX] = MIN_OF(units[UNIT_VERTEX] + units[UNIT_RASTER], whole_ms);
        units[UNIT_RASTER] = 0;
    }
}

double units_sum(const double *units) {
    double sum = 0;
    for (size_t unit = 0; unit < UNIT_COUNT; unit++) {
        sum += number_known(units[unit]) ? units[unit] : 0;
    }
    return sum;
}

enum unit units_bound(const double *units, double whole_ms, double min_ms) {
    double largest_ms = MAX_OF(min_ms, whole_ms - units_sum(units));
    enum unit bound = UNIT_NONE;
    for (enum unit unit = 0; unit < UNIT_COUNT; unit++) {
        if (units[unit] > largest_ms) {
            largest_ms = units[unit];
            bound = unit;
        }
    }
    return bound;
}
