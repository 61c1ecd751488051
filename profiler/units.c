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

static double take(double *left_ms, double ms) {
    ms = number_known(ms) ? CLAMP(ms, 0, *left_ms) : UNKNOWN;
    *left_ms -= number_or_zero(ms);
    return ms;
}

void units_estimate(const double *ablation_ms, double *units) {
    double full_ms = MAX_OF(ablation_ms[ABLATION_FULL], 0);
    double left_ms = full_ms;
    /* A flat shader may let the linker drop vertex work, so it is compared with itself. */
    double flat_ms = ablation_ms[ABLATION_FLAT] - ablation_ms[ABLATION_FLAT_SCISSORED];
    units[UNIT_VERTEX] = take(&left_ms, ablation_ms[ABLATION_SCISSORED]);
    units[UNIT_TEXTURE] = take(&left_ms, full_ms - ablation_ms[ABLATION_TINY_TEXTURES]);
    units[UNIT_FRAGMENT] = take(&left_ms, left_ms - flat_ms);
    units[UNIT_RASTER] = number_known(flat_ms) ? left_ms : UNKNOWN;
}

/* Next to no pixel work tells nothing of how more would be divided. */
void units_fit_pixels(double *units, double ms) {
    double vertex_ms = MIN_OF(units[UNIT_VERTEX], ms);
    double pixel_ms = units_sum(units) - units[UNIT_VERTEX];
    if (pixel_ms < vertex_ms / 10) {
        return;
    }
    for (size_t unit = 0; pixel_ms > 0 && unit < UNIT_COUNT; unit++) {
        units[unit] *= (ms - vertex_ms) / pixel_ms;
    }
    units[UNIT_VERTEX] = vertex_ms;
}

/* It falls evenly, lest a mesh that moves a little jump from one unit to the other. */
double units_setup_share(double triangles, double pixels) {
    const double all_up_to = 4; /* pixels of a triangle on average, culled ones included */
    const double none_from = 16;
    if (triangles < MIN_MESH_TRIANGLES || !number_known(pixels)) {
        return 0;
    }
    return CLAMP((none_from - pixels / triangles) / (none_from - all_up_to), 0, 1);
}

void units_count_setup_as_vertex(double *units, double setup_share) {
    if (number_known(units[UNIT_RASTER])) {
        units[UNIT_VERTEX] += setup_share * units[UNIT_RASTER];
        units[UNIT_RASTER] *= 1 - setup_share;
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
