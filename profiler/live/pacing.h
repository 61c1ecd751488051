/* Whether the times of recent frames show that the display paces them. */
#pragma once

#include "profiler/frame_parts.h"

#include <stddef.h>

enum {
    PACING_FRAMES = 128
};

/* A zeroed one has had no frame. */
struct pacing {
    size_t added;
    double frame_ms[PACING_FRAMES];
    double work_ms[PACING_FRAMES]; /* all but the waits in the API */
};

void pacing_add(struct pacing *pacing, const struct frame_duration *time);

/*
 * The frames keep to the period of a usual display, or to twice that, and their waits make up for
 * changes in their work. Once that `is_known`, it is enough that they keep to the period.
 */
bool pacing_follows_display(const struct pacing *pacing, bool is_known);
