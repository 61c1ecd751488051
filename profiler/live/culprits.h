/* The draws, events and calls to which most of a cost goes. */
#pragma once

#include "profiler/live/call_table.h"
#include "profiler/live/costs.h"
#include "profiler/replay/profile.h"

/* A zeroed one is nobody. */
struct culprit {
    char name[448]; /* such as "draw 37 (program 6) in draw_fog (fog.c:41)" or "8 calls of glClear"
                     */
    struct origin origin; /* of its costliest draw or event; zeroed for none */
    size_t draw;          /* the number of its costliest draw; 0 for none */
    double ms;
};

/* Each sets some of COST_COUNT culprits. The profile must be ranked, and be of that frame. */
void culprits_find_calls(struct culprit *culprits, const struct call_table *calls);
void culprits_find_events(struct culprit *culprits, const struct profile *profile,
                          const struct frame_summary *summary);
