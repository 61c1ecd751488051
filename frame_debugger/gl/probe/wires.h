/* A draw's edges as lines, for GLES, which has no polygon mode. Call inside a guard. */
#pragma once

#include "gl/draw.h"

/* False where lines will not do, as under a geometry shader. */
bool wires_draw(const struct gl_draw *draw);
