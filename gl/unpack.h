/* The pixel store settings that shape an upload. */
#pragma once

#include "gl/driver.h"

struct gl_unpack_layout {
    GLint alignment;
    GLint row_length;
    GLint skip_rows;
    GLint skip_pixels;
    GLint image_height;
    GLint skip_images;
};

struct gl_unpack_layout gl_unpack_get(void);
void gl_unpack_set(const struct gl_unpack_layout *layout);

/* How far an upload reads from its pointer. `depth` is 0 for a 2D image. */
int64_t gl_unpack_bytes(const struct gl_unpack_layout *layout, size_t pixel_bytes, GLsizei width,
                        GLsizei height, GLsizei depth);
