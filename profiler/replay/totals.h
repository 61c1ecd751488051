/* Where the time of a whole replay goes, as plain data. */
#pragma once

#include "base/variant_refusal.h"
#include "profiler/units.h"

/* The first four are those of `enum unit`. */
enum total {
    TOTAL_VERTEX,
    TOTAL_FRAGMENT,
    TOTAL_TEXTURE,
    TOTAL_RASTER,
    TOTAL_COMPUTE,
    TOTAL_TRANSFER, /* clears, blits, resolves, copies, mipmap generation, uploads and read-backs */
    /*
     * What the calls cost however little they draw. The timer `finish` sees the driver's CPU work,
     * and queries see the GPU's work on commands and changes of state. The other of the two is 0.
     */
    TOTAL_DRIVER,
    TOTAL_COMMANDS,
    TOTAL_UNATTRIBUTED, /* the pixel work of draws to which an ablation did not apply */
    TOTAL_COUNT,
};

_Static_assert((int)TOTAL_COMPUTE == (int)UNIT_COUNT, "the units come first");

extern const char *const total_names[TOTAL_COUNT];

/* Both are UNKNOWN until there are readings enough. */
struct estimate {
    double ms;
    double margin_ms; /* half of the 95% confidence interval */
};

/* The parts add up to the whole, and none is negative. */
struct totals {
    struct estimate whole;
    struct estimate parts[TOTAL_COUNT];
    struct refused_draws refused; /* those that could not be given the flat shader */
};

struct totals totals_unknown(void);

/* Among the parts. */
double totals_widest_margin_ms(const struct totals *totals);

/* Multiplies every figure, so that the whole takes `whole_ms`. */
void totals_scale_to(struct totals *totals, double whole_ms);
