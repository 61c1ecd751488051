#include "profiler/live/unit_loads.h"

#include "base/number.h"

#include <assert.h>
#include <stdint.h>
#include <string.h>

enum {
    POINT_MS = 250,
    MEAN_PROBES = 4, /* the weight of each new one is at least that of one in so many */
    MAX_WEIGHT = 4,
};

/* One draw that is far costlier than expected must not swamp the rest. */
void unit_loads_add_probe(struct unit_loads *loads, size_t stratum, const double *units,
                          double noise_ms, double draw_ms) {
    assert(stratum < UNIT_STRATA);
    unit_loads_skip_turn(loads, stratum, NULL);
    double *means = loads->strata[stratum].ms;
    size_t probes = ++loads->strata[stratum].probes;
    double scale_ms = MAX_OF(draw_ms, units_sum(units) / MAX_WEIGHT);
    double factor = scale_ms > 0 ? loads->draws_ms / UNIT_STRATA / scale_ms : 0;
    double weight = 1 / (double)MIN_OF(probes, (size_t)MEAN_PROBES);
    for (size_t unit = 0; unit < UNIT_COUNT; unit++) {
        means[unit] += (units[unit] * factor - means[unit]) * weight;
    }
    /* Nor must the noise of many cheap draws hide a costly one. */
    const double max_noise = 0.1;
    double *mean_noise_ms = &loads->strata[stratum].noise_ms;
    *mean_noise_ms += (MIN_OF(noise_ms, max_noise * scale_ms) * factor - *mean_noise_ms) * weight;
}

void unit_loads_skip_turn(struct unit_loads *loads, size_t stratum, const char *refusal) {
    loads->strata[stratum].turns++;
    loads->strata[stratum].refusal = refusal;
}

void unit_loads_scale(struct unit_loads *loads, double factor) {
    for (size_t stratum = 0; stratum < UNIT_STRATA; stratum++) {
        for (size_t unit = 0; unit < UNIT_COUNT; unit++) {
            loads->strata[stratum].ms[unit] *= factor;
        }
        loads->strata[stratum].noise_ms *= factor;
    }
}

void unit_loads_forget(struct unit_loads *loads) {
    memset(loads->strata, 0, sizeof loads->strata);
    loads->refusal = NULL;
}

static void limit(double *ms, double max_ms) {
    double sum_ms = units_sum(ms);
    for (size_t unit = 0; sum_ms > max_ms && unit < UNIT_COUNT; unit++) {
        ms[unit] *= max_ms / sum_ms;
    }
}

static bool is_probed(const struct unit_loads *loads, size_t stratum) {
    return !loads->refusal && !loads->strata[stratum].refusal && loads->strata[stratum].probes > 0;
}

bool unit_loads_are_too_small(const struct unit_loads *loads) {
    double excess_ms = 0;
    for (size_t stratum = 0; stratum < UNIT_STRATA; stratum++) {
        if (is_probed(loads, stratum)) {
            excess_ms += units_sum(loads->strata[stratum].ms) - loads->strata[stratum].noise_ms;
        }
    }
    return excess_ms < 0;
}

double unit_loads_so_far(const struct unit_loads *loads, double *ms) {
    double sums[UNIT_COUNT] = {0};
    size_t known = 0;
    for (size_t stratum = 0; stratum < UNIT_STRATA; stratum++) {
        if (is_probed(loads, stratum)) {
            known++;
            for (size_t unit = 0; unit < UNIT_COUNT; unit++) {
                sums[unit] += loads->strata[stratum].ms[unit];
            }
        }
    }
    for (size_t unit = 0; unit < UNIT_COUNT; unit++) {
        ms[unit] = known ? sums[unit] : UNKNOWN;
    }
    double share = (double)known / UNIT_STRATA;
    limit(ms, unit_loads_are_too_small(loads) ? 0 : share * loads->draws_ms);
    return share;
}

size_t unit_loads_turns(const struct unit_loads *loads) {
    size_t turns = SIZE_MAX;
    for (size_t stratum = 0; stratum < UNIT_STRATA; stratum++) {
        turns = MIN_OF(turns, loads->strata[stratum].turns);
    }
    return turns;
}

bool unit_loads_estimate(const struct unit_loads *loads, double *ms) {
    const double min_known = 0.25;
    double known = unit_loads_so_far(loads, ms);
    double refused = 0;
    for (size_t stratum = 0; stratum < UNIT_STRATA; stratum++) {
        refused += loads->strata[stratum].refusal ? 1.0 / UNIT_STRATA : 0;
    }
    bool is_known =
        !loads->is_settling && unit_loads_turns(loads) > 0 && known >= min_known && known > refused;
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
