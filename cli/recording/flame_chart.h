/* A frame's samples as nested spans of time. */
#pragma once

#include "base/array.h"
#include "profiler/hitch/hitch.h"

/* A function, or what the innermost one was doing, such as a call of the API or a sleep. */
struct flame_span {
    double start_ns;
    double end_ns;
    struct call_site site;
    const char *activity; /* NULL for a function */
};

/* A zeroed one is empty. */
struct flame_chart {
    ARRAY(struct flame_span) spans; /* by their starts, and each before those inside it */
};

/*
 * With the names that have arrived. No span starts before `*last_ns`, which moves to the end of the
 * last. False without memory.
 */
bool flame_chart_build(struct flame_chart *chart, struct stack_samples samples, double frame_end_ns,
                       double *last_ns);

struct call_site_text flame_span_name(const struct flame_span *span);
