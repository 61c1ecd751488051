/* Whether a draw shrinks a texture that has no mipmaps to turn to. */
#pragma once

#include "gl/draw.h"
#include "gl/samplers.h"

/* It is large, was not rendered to, and is filtered without mipmaps. */
bool minified_is_worth_trying(const struct gl_sampled *sampled);

/* Issues the draw twice more, into a scratch target. False too if that cannot be done. */
bool minified_try(const struct gl_draw *draw, const struct gl_sampled *sampled);
