#include "profiler/replay/totals.h"

#include "base/number.h"

const char *const total_names[TOTAL_COUNT] = {
    "vertex",   "fragment", "texture",  "raster",       "compute",
    "transfer", "driver",   "commands", "unattributed",
};

struct totals totals_unknown(void) {
    struct totals totals = {.whole = {UNKNOWN, UNKNOWN}};
    for (enum total part = 0; part < TOTAL_COUNT; part++) {
        totals.parts[part] = totals.whole;
    }
    return totals;
}

double totals_widest_margin_ms(const struct totals *totals) {
    double ms = 0;
    for (enum total part = 0; part < TOTAL_COUNT; part++) {
        ms = MAX_OF(totals->parts[part].margin_ms, ms);
    }
    return ms;
}

static struct estimate scaled(struct estimate estimate, double factor) {
    return (struct estimate){estimate.ms * factor, estimate.margin_ms * factor};
}

void totals_scale_to(struct totals *totals, double whole_ms) {
    if (!(totals->whole.ms > 0)) {
        return;
    }
    double factor = whole_ms / totals->whole.ms;
    totals->whole = (struct estimate){whole_ms, totals->whole.margin_ms * factor};
    for (enum total part = 0; part < TOTAL_COUNT; part++) {
        totals->parts[part] = scaled(totals->parts[part], factor);
    }
}
