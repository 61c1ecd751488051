/*
 * Sampling one surface's unit loads. A sample takes a frame that times spans of draws, and then a
 * few that probe draws, picked in proportion to their time. Samples follow each other at once until
 * the first estimate is whole, and from then on keep within a share of the run time.
 */
#pragma once

#include "profiler/live/heavy_draws.h"
#include "profiler/live/sampled_frame.h"

/* A zeroed sampler is idle. */
struct sampler {
    struct sampled_frame frame; /* the one under way */
    struct unit_loads loads;
    bool is_suspended;
    bool has_first_estimate; /* or has given up hurrying for it */
    size_t hurried_frames;

    /* The sample under way */
    bool awaits_spans;
    size_t probing_frames;
    size_t probes;     /* in the frame under way */
    double drawing_ms; /* that they will take */

    /* The last frame whose spans were timed */
    size_t draws;
    size_t refinements; /* in a row, whose spans were too long to pick from */
    bool has_gaps;
    bool has_several_lanes;
    bool doubts_scene;     /* the frame after it was unlike it, and has been left out */
    bool loses_timestamps; /* its timestamps were never read, so waits time the spans */

    size_t visit; /* counts the turns of the strata */
    size_t picks;
    struct heavy_draws heavy;

    double budget_ms;
    double needed_ms; /* of the budget, before the next sample can start */
    double spans_cost_ms;
    double probe_overhead_ms;
    size_t idle_frames;
    size_t empty_frames;
    double idle_ms;
};

struct sampler_frame {
    double elapsed_ms; /* with vhud's own work */
    double own_ms;     /* what that cost */
    double usual_ms;
    size_t draws;
    uint64_t backlog; /* the frames by which the GPU is behind */
    bool is_thrifty;  /* only a viewer shows the loads, and they may cost less */
};

static inline bool sampler_is_idle(const struct sampler *sampler) {
    return atomic_load_explicit(&sampler->frame.phase, memory_order_relaxed) == SAMPLER_IDLE;
}

/* After a present. Begins the next frame's phase, and returns what sampling cost this one. */
double sampler_end_frame(struct sampler *sampler, struct sampler_frame frame,
                         enum timer_kind timer_setting);

/* Whether the frame under way is to time its spans by timestamps, if they are trusted. */
bool sampler_wants_stamps(const struct sampler *sampler);

/* Leaves the next frame alone, whatever was chosen for it. */
void sampler_put_off(struct sampler *sampler);

/*
 * Also forgets the estimate, and ends a suspension. The sampler then starts afresh. Due before its
 * memory is freed.
 */
void sampler_stop(struct sampler *sampler);

/* While frames are altered: forgets the estimate, and takes no sample until sampler_stop. */
void sampler_suspend(struct sampler *sampler);
