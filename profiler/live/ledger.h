/* Handing a frame's time out to its costs. Time only moves between them, so they add up. */
#pragma once

#include "profiler/live/costs.h"
#include "profiler/live/watch.h"

/* What the GPU has to do in a frame, however much of that the CPU waits for. */
struct gpu_work {
    struct totals totals; /* all UNKNOWN if it was not measured */
    bool includes_calls;  /* it was timed by the CPU's clock */
    double draws;         /* of the frame that was measured; UNKNOWN for the watched ones */
};

/* What has been found out about the frame's waits. A zeroed one knows of no cap. */
struct caps {
    double paced_ms;    /* of the time outside the API, which a later frame does without */
    bool is_pace_exact; /* as a timer keeps it, and a busy thread does not */
    bool has_vsync;
    bool misses_refresh;
    bool waits_for_workers; /* their work comes with the frames, so a wait may be for them */
    bool knows_present;
    double present_ms; /* what the present takes when there is nothing to wait for */
};

struct evidence {
    struct watch_summary watch;
    struct gpu_work gpu;
    struct caps caps;
};

struct ledger {
    const struct evidence *evidence;
    double ms[COST_COUNT];
    double shares_ms[GPU_COST_COUNT]; /* the GPU's work, less what counts as the CPU's */
    double gpu_ms;                    /* their sum */
    double waited_ms;                 /* for that work */
};

struct ledger ledger_fill(const struct evidence *evidence);

/* Shares of the frame from which on the GPU's work may hold it up, and from which on it does. */
#define BUSY_GPU 0.75
#define SATURATED_GPU 0.95

bool ledger_gpu_takes(const struct ledger *ledger, double share);

/* Sets the GPU's costs to `ms`, divided by the shares of its work. */
void ledger_spread_over_gpu(const struct ledger *ledger, double ms, double *costs_ms);
