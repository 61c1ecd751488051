/* The replays that time a frame's events, one by one or a few together. */
#pragma once

#include "profiler/replay/timed_replay.h"
#include "profiler/replay/timings.h"

/* All but the first two start zeroed. Each pass adds its readings to `timings`. */
struct event_passes {
    struct timings *timings;
    struct timed_replay *replay;
    struct issue_history alone[ABLATION_COUNT];
    struct issue_history runs;
    struct issue_history whole;
    bool has_pools;
    bool has_found_hidden;
    size_t hidden_count;
};

/*
 * Each event that is not pooled is a span of its own. ABLATION_FULL comes first, and in a frame of
 * very many events it begins with the survey. This and the next return false if they had nothing
 * to do.
 */
bool event_passes_time_alone(struct event_passes *passes, enum ablation ablation);

/*
 * In place of all the other passes, when only the events over this share of the frame need a time
 * of their own. It times groups, and splits those that could hold such an event.
 */
void event_passes_find_costly(struct event_passes *passes, double least_share);

/* Times the draws that the work before them may hide, each on an idle GPU. It needs the runs. */
bool event_passes_time_isolated(struct event_passes *passes);

/* Times the runs, and then the whole frame. It needs each event's time alone. */
void event_passes_time_runs(struct event_passes *passes);
