/* The blend factors and equations. */
#pragma once

#include "gl/driver.h"

struct gl_blend {
    GLint factors[4];
    GLint equations[2];
};

/* Of the first draw buffer. */
struct gl_blend gl_blend_get(void);

/* Of all draw buffers. */
void gl_blend_set(const struct gl_blend *blend);

/* Of the first alone, where the context can tell them apart. */
void gl_blend_set_first(const struct gl_blend *blend);
