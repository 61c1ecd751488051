/* What the colours of the picture experiments stand for. Colours are 0xRRGGBB. */
#pragma once

#include "base/pixels.h"
#include "frame_debugger/picture_legend.h"

#include <stdint.h>

uint32_t legend_overdraw_color(int layers);
uint32_t legend_program_color(size_t index);

/* The mean is UNKNOWN for a picture that is not made of those layers, as after tone mapping. */
struct overdraw legend_count_layers(const struct pixels *pixels);
