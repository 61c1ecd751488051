/* What a frame's time can go to, the verdict that each such cost leads to, and their words. */
#pragma once

#include "profiler/replay/totals.h"

enum limit {
    LIMIT_VERTEX,
    LIMIT_FRAGMENT,
    LIMIT_TEXTURE,
    LIMIT_RASTER,
    LIMIT_COMPUTE,
    LIMIT_TRANSFER,
    LIMIT_CPU,
    LIMIT_DRIVER,
    LIMIT_BLOCKED,
    LIMIT_UNKNOWN,
    /* The caps are found by experiment, whatever their size. */
    LIMIT_LIMITER,
    LIMIT_VSYNC,
    /* These fill the frame up, and are no verdicts. */
    LIMIT_VHUD,
    LIMIT_IDLE,
    LIMIT_COUNT,
    LIMIT_NONE = LIMIT_COUNT,
};

struct limit_words {
    const char *name;
    const char *verdict; /* it follows "the app is" */
};

extern const struct limit_words limit_words[LIMIT_COUNT];

enum cost {
    /* The GPU's work */
    COST_VERTEX = TOTAL_VERTEX,
    COST_FRAGMENT = TOTAL_FRAGMENT,
    COST_TEXTURE = TOTAL_TEXTURE,
    COST_RASTER = TOTAL_RASTER,
    COST_COMPUTE = TOTAL_COMPUTE,
    COST_TRANSFER = TOTAL_TRANSFER,
    COST_COMMANDS,
    COST_GPU, /* of no known kind */
    GPU_COST_COUNT,
    /* The CPU's work and waits */
    COST_UPLOADS = GPU_COST_COUNT,
    COST_CALLS,
    COST_PRESENT,
    COST_APP,
    COST_WORKERS,
    COST_BLOCKED,
    COST_WAITS, /* in the API, for longer than the GPU's work explains */
    COST_LIMITER,
    COST_VSYNC,
    COST_HUD,
    COST_IDLE,
    COST_COUNT,
    COST_NONE = COST_COUNT,
};

struct cost_type {
    enum limit limit;
    const char *label;  /* for a narrow column */
    const char *noun;   /* for a sentence */
    const char *advice; /* NULL for none */
};

extern const struct cost_type cost_types[COST_COUNT];
