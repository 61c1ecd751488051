/* Whether a draw replaces every pixel of its viewport, as a post-processing pass does. */
#pragma once

#include "gl/draw.h"

/* Issues it twice to a scratch target, and waits for the GPU. False too if that cannot be done. */
bool covering_try(const struct gl_draw *draw);
