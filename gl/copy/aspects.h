/* Reading colour, depth or stencil. GLES gives up the last two only by drawing. */
#pragma once

#include "gl/copy/pixels.h"

/* `aspect` is one of the GL_*_BUFFER_BIT. Depths are floats with 24 bits of precision. */
bool aspect_read(struct pixels *pixels, const struct attachment *image,
                 const struct gl_level *level, GLbitfield aspect, struct error *error);
