/* What is measured of every frame. The log has a column for each counter, in this order. */
#pragma once

#include "profiler/tally.h"
#include "profiler/units.h"

enum counter_id {
    COUNTER_FRAME_MS,
    COUNTER_DRAWS,
    COUNTER_TRIANGLES,
    COUNTER_VERTEX_MS,
    COUNTER_FRAGMENT_MS,
    COUNTER_TEXTURE_MS,
    COUNTER_RASTER_MS,
    COUNTER_SAMPLING_MS,
    COUNTER_COUNT,
};

struct sample {
    double frame_ms; /* UNKNOWN for a frame that vhud itself held up */
    unsigned experiments;
    struct tally tally;
    bool is_sampled;
    double sampling_ms;
    double unit_ms[UNIT_COUNT]; /* as last estimated */
};

struct counter {
    const char *name;
    const char *label;
    const char *unit; /* "" for a count */
    int decimals;
    double (*read)(const struct sample *sample);
};

extern const struct counter counters[COUNTER_COUNT];
