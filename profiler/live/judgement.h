/*
 * From measurements to the parts of a frame, and to the one that limits it. Both `diagnose` and the
 * likely limit judge here, and differ only in how much they know.
 */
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

/* Why there is no verdict. */
enum doubt {
    DOUBT_NONE,
    DOUBT_FEW_FRAMES,
    DOUBT_UNSTEADY,
    DOUBT_SCENE_CHANGED,
    DOUBT_NOT_APPLIED, /* the experiment that would decide */
    DOUBT_UNEXPLAINED, /* the waits outlast the GPU's work */
    DOUBT_COUNT,
};

struct judgement {
    double frame_ms;
    double busy_ms;
    double gpu_ms;  /* its busy time; may be UNKNOWN */
    double work_ms; /* how long a frame would take without caps, idling and vhud */
    struct estimate parts[COST_COUNT];    /* they add up to `frame_ms` */
    double gpu_shares_ms[GPU_COST_COUNT]; /* with the work that the CPU does not wait for */

    /* A GPU that holds the frame up weighs as much as it works, even while the CPU works too. */
    double weights_ms[COST_COUNT];
    double gpu_weight_ms;

    enum limit limit;
    enum doubt doubt;
    enum cost leader; /* the largest cost of the limit, or of what would have been it */
    enum cost next;   /* the largest of another limit that is no cap; may be COST_NONE */
    enum cost peer;   /* one that is about as large as the leader; may be COST_NONE */
};

enum {
    JUDGEMENT_MIN_FRAMES = 3
};

struct judgement judge(const struct evidence *evidence);

/* The sum of a limit's parts. */
struct estimate judgement_part(const struct judgement *judgement, enum limit limit);

/* The most that the frame could gain if a cost were gone. */
double judgement_saving_ms(const struct judgement *judgement, enum cost cost);
