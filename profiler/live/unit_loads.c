#include "profiler/live/unit_loads.h"

#include "base/number.h"

#include <assert.h>
#include <string.h>

enum {
    POINT_MS = 250
};

/* A draw far cheaper than expected does not explain its span's time, so it gets little weight. */
void unit_loads_add_probe(struct unit_loads *loads, size_t stratum, const double *units,
                          double expected_ms) {
    assert(stratum < UNIT_STRATA);
    double *sums = loads->strata[stratum].units;
    loads->strata[stratum].is_visited = true;
    double scale_ms = MAX_OF(expected_ms, units_sum(units) / 2);
    for (size_t unit = 0; scale_ms > 0 && unit < UNIT_COUNT; unit++) {
        sums[unit] = sums[unit] / 2 + units[unit] / scale_ms;
    }
}

void unit_loads_forget(struct unit_loads *loads) {
    memset(loads->strata, 0, sizeof loads->strata);
    loads->refusal = NULL;
}

double unit_loads_so_far(const struct unit_loads *loads, double *ms) {
    const double min_weight = 0.25;
    double shares[UNIT_COUNT] = {0};
    size_t known = 0;
    for (size_t stratum = 0; !loads->refusal && stratum < UNIT_STRATA; stratum++) {
        const double *sums = loads->strata[stratum].units;
        if (!loads->strata[stratum].refusal && units_sum(sums) >= min_weight) {
            known++;
            for (size_t unit = 0; unit < UNIT_COUNT; unit++) {
                shares[unit] += sums[unit] / units_sum(sums);
            }
        }
    }
    for (size_t unit = 0; unit < UNIT_COUNT; unit++) {
        ms[unit] = known ? loads->draws_ms * shares[unit] / UNIT_STRATA : UNKNOWN;
    }
    return (double)known / UNIT_STRATA;
}

bool unit_loads_all_visited(const struct unit_loads *loads) {
    for (size_t stratum = 0; stratum < UNIT_STRATA; stratum++) {
        if (!loads->strata[stratum].is_visited) {
            return false;
        }
    }
    return true;
}

bool unit_loads_estimate(const struct unit_loads *loads, double *ms) {
    const double min_known = 0.25;
    double known = unit_loads_so_far(loads, ms);
    double refused = 0;
    for (size_t stratum = 0; stratum < UNIT_STRATA; stratum++) {
        refused += loads->strata[stratum].refusal ? 1.0 / UNIT_STRATA : 0;
    }
    bool is_known = unit_loads_all_visited(loads) && known >= min_known && known > refused;
    for (size_t unit = 0; unit < UNIT_COUNT; unit++) {
        ms[unit] = is_known ? ms[unit] / (known + refused) : UNKNOWN;
    }
    return is_known;
}

const char *unit_loads_refusal(const struct unit_loads *loads) {
    const char *refusal = loads->refusal;
    for (size_t stratum = 0; !refusal && stratum < UNIT_STRATA; stratum++) {
        refusal = loads->strata[stratum].refusal;
    }
    return refusal;
}

void unit_loads_pass_time(struct unit_loads *loads, double elapsed_ms, double frame_ms) {
    loads->unplotted_ms = MIN_OF(loads->unplotted_ms + elapsed_ms, POINT_MS * UNIT_LOAD_POINTS);
    while (loads->unplotted_ms >= POINT_MS) {
        struct unit_load_point *point = &loads->points[loads->added++ % UNIT_LOAD_POINTS];
        point->is_partial = !unit_loads_estimate(loads, point->ms);
        if (point->is_partial) {
            unit_loads_so_far(loads, point->ms);
        }
        point->frame_ms = frame_ms;
        loads->unplotted_ms -= POINT_MS;
    }
}

const struct unit_load_point *unit_loads_point(const struct unit_loads *loads, size_t age) {
    bool is_kept = age < loads->added && age < UNIT_LOAD_POINTS;
    return is_kept ? &loads->points[(loads->added - 1 - age) % UNIT_LOAD_POINTS] : NULL;
}
