/* A probe that is timed by waiting for the GPU. */
#pragma once

#include "profiler/gl/sampling/repeated_draw.h"
#include "profiler/live/sampled_frame.h"

struct waited_probe {
    const struct repeated_draw *draw;
    bool has_textures;
    bool has_plain_target; /* a window of one sample, as cheap as the scratch target */
};

/* With the scratch target bound. The result comes with its order. */
void waited_probe_run(struct waited_probe probe, struct probe_result *result);
