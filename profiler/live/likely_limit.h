/* What seems to limit the running app, from its counters alone. `diagnose` finds out for sure. */
#pragma once

#include "profiler/sample.h"

/* The last few frames whose calls were timed, so that all the parts are of one frame. */
struct timed_frames {
    unsigned experiments;
    size_t added;
    double values[5][BUILTIN_COUNTER_COUNT];
};

/* `frame_ms` replaces the sample's own. A change of experiments drops the earlier frames. */
void timed_frames_add(struct timed_frames *frames, const struct sample *sample, double frame_ms);

struct likely_limit {
    const char *text; /* NULL while nothing is known */
    const char *unit; /* of the GPU, with the largest load; NULL for none */
    double share;     /* of the frame, that goes there */
};

struct likely_limit likely_limit_find(const struct timed_frames *frames, bool is_window);
