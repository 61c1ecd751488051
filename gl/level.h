/* The size and format of an image. */
#pragma once

#include "gl/driver.h"

/* One mip level of a texture or of a cube's face, or a renderbuffer. */
struct gl_level {
    GLenum target; /* a cube's face, GL_RENDERBUFFER and so on */
    GLint level;
    GLsizei width;
    GLsizei height;
    GLsizei depth;
    GLsizei samples;
    GLenum internal_format;
    GLenum format; /* with `type`, of the data, which may settle an unsized format */
    GLenum type;
    GLsizei compressed_bytes; /* 0 where the app does not say */
    GLsizei levels; /* where it stands for a whole glTexStorage, with all a cube's faces; else 0 */
};

/* What its format needs, though a driver may pad or compress it. Negative for an unknown format. */
int64_t gl_level_bytes(const struct gl_level *image);

bool gl_level_is_compressed(const struct gl_level *image);

/* Moves on to the next smaller level. False if there is none. */
bool gl_level_shrink(struct gl_level *image);
