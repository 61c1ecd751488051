/* What a probe of a live draw is asked to do, and what it finds. */
#pragma once

#include "profiler/units.h"

#include <stdint.h>

enum {
    PROBE_STRIPS = 64 /* of equal height, from the bottom of the viewport to its top */
};

/* A run of strips. */
struct probe_band {
    size_t first;
    size_t end;
};

static inline bool probe_band_exists(struct probe_band band) {
    return band.end > band.first;
}

/* Names a sampled frame. Whatever comes back with a ticket that is out of date is dropped. */
struct sample_ticket {
    uint64_t surface;
    uint64_t frame;
};

/* A draw to probe. */
struct probe_order {
    struct sample_ticket ticket;
    unsigned strata; /* a bit for each that it stands for; 0 for no order */
    size_t lane;
    size_t draw;
    double expected_ms; /* from its span */
    bool is_hurried;
    double weighed_ms; /* its own time, if it was picked by that; else UNKNOWN */
    uint32_t shaders;
    uint32_t state;
    struct probe_band band; /* if it exists, only its pixels are drawn */
};

struct probe_result {
    struct probe_order order;
    const char *refusal;      /* it follows "because" */
    double units[UNIT_COUNT]; /* in the scratch target */
    double real_ms;           /* of the app's own draw, if the units are to fit that; else 0 */
    double setup_share;       /* of the raster time */
    double noise_ms;          /* the timer's overhead, for each time that the draw was issued */
    double floor_ms;          /* what a wait for the GPU adds to a draw, or UNKNOWN */
};

/* Sets the units of the app's own draw. Returns the time by which it had its chance to be picked.
 */
double probe_result_units(const struct probe_result *result, double *units);
