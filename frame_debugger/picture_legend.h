/* What the picture experiments found in one frame, live or replayed. */
#pragma once

#include "base/variant_refusal.h"

#include <stdbool.h>
#include <stddef.h>

enum {
    OVERDRAW_MAX_LAYERS = 31,
    LEGEND_PROGRAM_COLORS = 12,
};

struct overdraw {
    double mean;      /* of the layers in a pixel; may be UNKNOWN */
    bool is_at_least; /* some pixels have more than can be counted */
};

struct picture_legend {
    struct overdraw overdraw;
    struct refused_draws uncolored; /* those that could not be given another fragment shader */
    size_t left_alone;              /* the last frame's draws that carry a pass to the screen */
    size_t program_count;           /* may be more than there are colours */
    char programs[LEGEND_PROGRAM_COLORS][32];
};
