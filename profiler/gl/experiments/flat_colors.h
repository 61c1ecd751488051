/* The flat colours that `overdraw` and `shader-map` draw in. */
#pragma once

#include "gl/driver.h"
#include "profiler/legend.h"

void flat_colors_of_overdraw(GLfloat rgba[4]);

/* Of the next draw's programs, which keep their colour until they are forgotten. */
void flat_colors_of_program(GLfloat rgba[4], bool is_hatched);
void flat_colors_list_programs(struct picture_legend *legend);
void flat_colors_forget_programs(void);
