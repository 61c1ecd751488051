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
    double draws_ms; /* of a frame; the estimates never add up to more */
    struct {
        double ms[UNIT_COUNT]; /* a running mean over its probes */
        double noise_ms;       /* likewise */
        size_t probes;
        size_t turns;        /* also those that were refused, or found no draw */
        const char *refusal; /* of the last probe; it follows "because" */
    } strata[UNIT_STRATA];
    const char *refusal; /* of the whole frame */
    bool is_settling;    /* the first estimate waits for more turns */

    struct unit_load_point points[UNIT_LOAD_POINTS]; /* four a second */
    size_t added;
    double unplotted_ms;
};

/*
 * The draw had `units`, in which the timer could not have seen less than `noise_ms`. Its chance of
 * being picked was that of a draw of `draw_ms`.
 */
void unit_loads_add_probe(struct unit_loads *loads, size_t stratum, const double *units,
                          double noise_ms, double draw_ms);

/* A turn that gave no figures. `refusal` is NULL if it found no draw. */
void unit_loads_skip_turn(struct unit_loads *loads, size_t stratum, const char *refusal);

/* The same draws have become this much slower. */
void unit_loads_scale(struct unit_loads *loads, double factor);

/* Forgets the estimate, but keeps the graph's points. */
void unit_loads_forget(struct unit_loads *loads);

/*
 * UNKNOWN, and false, until every stratum has had a turn: the next may hold the one draw that loads
 * a unit. Those that were refused are left out.
 */
bool unit_loads_estimate(const struct unit_loads *loads, double *ms);

/* The loads of the known strata alone, or UNKNOWN. Returns their share of the draws' time. */
double unit_loads_so_far(const struct unit_loads *loads, double *ms);

/* Whether all the loads together are within the noise. Each then reads 0. */
bool unit_loads_are_too_small(const struct unit_loads *loads);

/* Those of the stratum that has had the fewest. */
size_t unit_loads_turns(const struct unit_loads *loads);

/* Why some or all of the frame cannot be sampled, or NULL. */
const char *unit_loads_refusal(const struct unit_loads *loads);

/* Adds the graph's points that have become due. */
void unit_loads_pass_time(struct unit_loads *loads, double elapsed_ms, double frame_ms);

/* 0 is the newest. NULL past the oldest. */
const struct unit_load_point *unit_loads_point(const struct unit_loads *loads, size_t age);
