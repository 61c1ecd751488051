/* What the GPU reports of one frame: where its time went, and its pipeline statistics. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum gpu_method {
    GPU_UNTIMED,
    GPU_BY_QUERIES,
    GPU_BY_FINISH,
};

enum {
    GPU_MAX_SCOPES = 48,
    GPU_MAX_DEPTH = 3,
    GPU_SCOPE_NAME_SIZE = 48,
    GPU_FRAMES_IN_FLIGHT = 5, /* the most whose results can be outstanding */
};

struct gpu_scopes {
    enum gpu_method method; /* GPU_UNTIMED while there are none yet */
    uint64_t serial;        /* identifies its frame */
    int64_t began_ns;       /* by the run clock, when the app issued its first work */
    double frame_ms;
    bool are_groups; /* the scopes are debug groups, or else render targets */
    size_t left_out;
    size_t count;
    struct gpu_scope {
        char name[GPU_SCOPE_NAME_SIZE];
        int depth;
        double start_ms;
        double ms;
    } items[GPU_MAX_SCOPES];
    /* Its times may include the GPU's waits for the CPU, or the driver's own work. */
    bool is_upper_bound;
};

enum {
    STATISTIC_COUNT = 5 /* the pipeline statistics, in the order of their counters */
};

struct frame_statistics {
    uint64_t serial; /* as given to statistics_end_frame */
    double values[STATISTIC_COUNT];
};
