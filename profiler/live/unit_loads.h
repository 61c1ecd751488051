/*
 * The running estimate of each unit's load.
 *
 * It is stratified sampling: the draws' total time is cut into equal parts, the strata, and each is
 * divided among the units as were the draws that were probed in it.
 */
#pragma once

#include "profiler/units.h"

enum {
    UNIT_STRATA = 16,
    UNIT_LOAD_POINTS = 256,
};

struct unit_load_point {
    double ms[UNIT_COUNT];
    double frame_ms;
    bool is_partial; /* as from unit_loads_so_far */
};

/* A zeroed one knows nothing. */
struct unit_loads {
    double draws_ms; /* of a frame */
    struct {
        double units[UNIT_COUNT]; /* a decaying sum of unit time / expected draw time */
        const char *refusal;      /* of the last probe; it follows "because" */
        bool is_visited;
    } strata[UNIT_STRATA];
    const char *refusal; /* of the whole frame */

    struct unit_load_point points[UNIT_LOAD_POINTS]; /* four a second */
    size_t added;
    double unplotted_ms;
};

void unit_loads_add_probe(struct unit_loads *loads, size_t stratum, const double *units,
                          double expected_ms);

/* Forgets the estimate, but keeps the graph's points. */
void unit_loads_forget(struct unit_loads *loads);

/*
 * UNKNOWN, and false, until every stratum has had a turn: the next may hold the one draw that loads
 * a unit. Those that were refused are left out.
 */
bool unit_loads_estimate(const struct unit_loads *loads, double *ms);

/* The loads of the known strata alone, or UNKNOWN. Returns their share of the draws' time. */
double unit_loads_so_far(const struct unit_loads *loads, double *ms);

bool unit_loads_all_visited(const struct unit_loads *loads);

/* Why some or all of the frame cannot be sampled, or NULL. */
const char *unit_loads_refusal(const struct unit_loads *loads);

/* Adds the graph's points that have become due. */
void unit_loads_pass_time(struct unit_loads *loads, double elapsed_ms, double frame_ms);

/* 0 is the newest. NULL past the oldest. */
const struct unit_load_point *unit_loads_point(const struct unit_loads *loads, size_t age);
