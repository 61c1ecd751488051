/*
 * From measurements to the parts of a frame, and to the one that limits it. Both `diagnose` and the
 * likely limit judge here, and differ only in how much they know.
 */
#pragma once

#include "profiler/live/ledger.h"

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
