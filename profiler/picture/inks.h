/* The flat colours that `overdraw` and `shader-map` draw in, and reading the first back. */
#pragma once

#include "frame_debugger/snapshot/pixels.h"
#include "profiler/picture/legend.h"

void inks_of_overdraw(GLfloat rgba[4]);

/* Of the next draw's programs, which keep their colour until they are forgotten. */
void inks_of_program(GLfloat rgba[4], bool is_hatched);
void inks_list_programs(struct picture_legend *legend);
void inks_forget_programs(void);

/* The mean is UNKNOWN for a picture that is not made of those layers, as after tone mapping. */
struct overdraw inks_count_layers(const struct pixels *pixels);
