/* What the colours of the picture experiments stand for. Colours are 0xRRGGBB. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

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
    size_t left_alone;    /* the last frame's draws that carry a pass to the screen */
    size_t uncolored;     /* draws whose programs could not be given another fragment shader */
    size_t program_count; /* may be more than there are colours */
    char programs[LEGEND_PROGRAM_COLORS][32];
};

uint32_t legend_overdraw_color(int layers);
uint32_t legend_program_color(size_t index);
uint32_t legend_mip_color(size_t level);
extern const size_t legend_mip_colors;
