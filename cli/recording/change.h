/* How one figure differs between two sets of runs, and whether that is more than noise. */
#pragma once

#include "cli/recording/sides.h"
#include "cli/recording/summary.h"

/* The recordings of one side, after summary_add_stutters. */
struct runs {
    struct recording *items;
    size_t count;
};

/* A's runs, then B's, and then NULL. */
const struct recording *runs_at(const struct runs sides[SIDE_COUNT], size_t index);

enum change_kind {
    CHANGE_UNMEASURED,
    CHANGE_SAME,
    CHANGE_WITHIN_NOISE,
    CHANGE_TOO_FEW_VALUES,
    CHANGE_IN_ONLY_ONE,
    CHANGE_LOWER,
    CHANGE_HIGHER,
    CHANGE_KIND_COUNT,
};

struct change {
    const struct column *column; /* of any run; the others are found by its name */
    enum aggregate aggregate;
    double values[SIDE_COUNT];
    double noise; /* UNKNOWN with too few values */
    enum change_kind kind;
};

/*
 * Fills in what follows `aggregate`. `busy_ms` is that of a typical frame, and may be UNKNOWN.
 * False without memory.
 */
bool change_measure(struct change *change, const struct runs runs[SIDE_COUNT], double busy_ms);

/* From A to B. Infinite where A is 0 and B is not. */
double change_percent(const struct change *change);
