/*
 * The draws that would make a frame stutter if they were probed often. Their figures are kept, and
 * are renewed by probing one band of their pixels at a time.
 */
#pragma once

#include "profiler/live/sampled_frame.h"

enum {
    PROBE_DRAWS = 3, /* a probe costs as much as so many of its draw */
    RECENT_PROBES = 4,
};

/* Only this module looks inside. */
struct heavy_draw {
    struct probe_order order; /* of its last whole probe */
    size_t draws;             /* of its frame */
    double setup_share;
    size_t probes;
    struct heavy_reading {
        double ablated_ms[UNIT_COUNT]; /* its time as one unit after another is added */
        double real_ms;
        double draw_ms;
    } recent[RECENT_PROBES];

    double strips[PROBE_STRIPS][UNIT_COUNT];
    uint64_t renewed; /* a bit for each strip */
    size_t bands;     /* that it took to renew them */
    size_t next_strip;
    size_t stalls; /* plans that found no band */
};

/* A zeroed one has none. */
struct heavy_draws {
    struct heavy_draw items[UNIT_STRATA];
    size_t added;
};

/* In a frame of `draws`. NULL for a draw that is new, or is no longer what it was. */
struct heavy_draw *heavy_draws_find(struct heavy_draws *known, struct pick pick, size_t draws);

/* Takes a probe of a whole draw or of a band. NULL for a band of a draw that it does not know. */
struct heavy_draw *heavy_draws_add(struct heavy_draws *known, const struct probe_result *result,
                                   size_t draws);

void heavy_draws_forget(struct heavy_draws *known);

/* Whether it has been probed more than once. */
bool heavy_draw_is_confirmed(const struct heavy_draw *heavy);

/* What its recent probes say together. Returns the time that it had in their frames. */
double heavy_draw_units(const struct heavy_draw *heavy, double *units);

struct planned_band {
    struct probe_band band; /* empty if even the narrowest would cost too much */
    double ms;
};

/* The next band, as wide as a probe of `max_ms` allows. */
struct planned_band heavy_draw_plan_band(struct heavy_draw *heavy, double max_ms);

/* Its result may come frames later, so the next plan goes on from here. */
void heavy_draw_order_band(struct heavy_draw *heavy, struct probe_band band);
