/*
 * Sampling one surface's unit loads within a share of the run time. A sample takes two frames: the
 * first times spans of draws, and the second probes a few draws, picked in proportion to their
 * time.
 */
#pragma once

#include "profiler/live/draw_spans.h"
#include "profiler/live/unit_loads.h"

enum sampler_phase {
    SAMPLER_IDLE,
    SAMPLER_TIMING_SPANS,
    SAMPLER_PROBING,
};

/* A zeroed sampler is idle. */
struct sampler {
    enum sampler_phase phase; /* of the frame under way */
    bool is_suspended;
    struct unit_loads loads;

    /* The frame under way */
    size_t draws;
    size_t span;
    int64_t began_ns; /* of the draw */
    double own_ms;    /* that sampling certainly cost */
    double waits_ms;  /* for the GPU, much of which the app would have waited anyway */

    struct draw_spans spans;
    struct picked_draw picks[UNIT_STRATA];
    unsigned picked; /* a bit for each stratum that is to be probed */
    size_t visit;    /* counts the turns of the strata */
    size_t samples;
    double floor_ms;
    double probe_overhead_ms;

    double budget_ms;
    double needed_ms; /* of the budget, before the next sample can start */
    double spans_cost_ms;
    size_t idle_frames;
    double idle_ms;
};

struct sampler_frame {
    double elapsed_ms; /* UNKNOWN if other work of vhud's delayed it */
    double usual_ms;
    size_t draws;
};

/* After a present. Chooses the next frame's phase, and returns what sampling cost this one. */
double sampler_end_frame(struct sampler *sampler, struct sampler_frame frame);

/* Leaves the next frame alone, whatever was chosen for it. */
void sampler_put_off(struct sampler *sampler);

/* Also forgets the estimate, and ends a suspension. The sampler then starts afresh. */
void sampler_stop(struct sampler *sampler);

/* While frames are altered: forgets the estimate, and takes no sample until sampler_stop. */
void sampler_suspend(struct sampler *sampler);

/* A bit for each stratum whose pick is that draw. */
unsigned sampler_strata_of(const struct sampler *sampler, size_t draw);
