/* Reading one level and layer of any texture, compressed ones too. */
#pragma once

#include "gl/copy/pixels.h"

/* A cube's faces count as its layers. `level` is as the texture's layout has it. */
bool texels_read(struct pixels *pixels, struct gl_object texture, const struct gl_level *level,
                 GLint layer, struct error *error);
