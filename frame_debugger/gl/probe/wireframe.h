/* A draw's edges as lines, for GLES, which has no polygon mode. */
#pragma once

#include "gl/draw.h"

/* False where lines will not do, as under a geometry shader. */
bool wireframe_draw(const struct gl_draw *draw);
