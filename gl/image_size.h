/* The bytes that an image needs by its format. A driver may pad it, or compress it further. */
#pragma once

#include "gl/driver.h"

struct gl_image {
    GLenum target; /* a cube's face, GL_RENDERBUFFER and so on */
    GLint level;
    GLenum internal_format;
    GLsizei width;
    GLsizei height;
    GLsizei depth;
    GLsizei samples;
    GLsizei levels; /* of immutable storage, which has all a cube's faces too; else 0 */
    GLenum format;  /* with `type`, of the data, which may settle an unsized format */
    GLenum type;
    GLsizei compressed_bytes; /* 0 where the app does not say */
};

/* Of one level of one face. Negative for a format that vhud does not know. */
int64_t gl_image_bytes(const struct gl_image *image);

bool gl_image_is_compressed(const struct gl_image *image);

/* Moves on to the next smaller level. False if there is none. */
bool gl_image_shrink(struct gl_image *image);
