/* The format of an image that a window's colours can be blitted to and back from without loss. */
#pragma once

#include "gl/features.h"

/* With the window bound for drawing. GL_NONE where GL has no such format. */
GLenum window_format(const struct gl_features *features, GLint green_bits, bool has_alpha,
                     bool is_srgb);
