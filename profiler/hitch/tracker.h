/* Comparing each frame of a surface with its usual one, and handing a slow one to the analysis. */
#pragma once

#include "profiler/hitch/slow_calls.h"

enum {
    USUAL_FRAMES = 15
};

/* A zeroed one has had no frame. */
struct hitch_tracker {
    struct slow_call_totals totals;
    int64_t began_ns;
    struct tracked_frame {
        uint64_t number;
        double frame_ms;
        struct frame_spending spent;
    } recent[USUAL_FRAMES];
    size_t recent_count;
    double gpu_ms[USUAL_FRAMES];
    size_t gpu_count;
};

struct ended_frame {
    uint64_t number;
    unsigned surface;
    uint64_t index; /* among the surface's frames */
    int64_t ended_ns;
    double frame_ms;             /* UNKNOWN for a frame that has no time, or changed its thread */
    struct frame_spending spent; /* without `timed_ms` */
    bool may_be_shown;           /* on the HUD, if it is a hitch */
    bool may_be_sampled;         /* even if it is ordinary */
};

/* Inside the present, with the session's lock. */
void hitch_tracker_add(struct hitch_tracker *tracker, const struct ended_frame *ended);

/* From the GPU's first work on an earlier frame to its last. */
void hitch_tracker_add_gpu_time(struct hitch_tracker *tracker, unsigned surface, uint64_t frame,
                                double ms);
