/* The flat colours that `overdraw` and `shader-map` draw in, and reading the first back. */
#pragma once

#include "gl/copy/pixels.h"
#include "profiler/legend.h"

void flat_colors_of_overdraw(GLfloat rgba[4]);

/* Of the next draw's programs, which keep their colour until they are forgotten. */
void flat_colors_of_program(GLfloat rgba[4], bool is_hatched);
void flat_colors_list_programs(struct picture_legend *legend);
void flat_colors_forget_programs(void);

/* The mean is UNKNOWN for a picture that is not made of those layers, as after tone mapping. */
struct overdraw flat_colors_count_layers(const struct pixels *pixels);
