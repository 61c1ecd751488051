/* What is measured of every frame. The log has a column for each counter, in this order. */
#pragma once

#include "profiler/tally.h"

enum counter_id {
    COUNTER_FRAME_MS,
    COUNTER_DRAWS,
    COUNTER_TRIANGLES,
    COUNTER_COUNT,
};

struct sample {
    double frame_ms; /* UNKNOWN for a frame that vhud itself held up */
    unsigned experiments;
    struct tally tally;
};

struct counter {
    const char *name;
    const char *label;
    const char *unit; /* "" for a count */
    int decimals;
    double (*read)(const struct sample *sample);
};

extern const struct counter counters[COUNTER_COUNT];
