/* The pixel store settings that say how an upload is laid out. */
#pragma once

#include "gl/object.h"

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

struct gl_plain_unpack {
    struct gl_unpack_layout app_layout;
    struct gl_object app_buffer;
};

/* In between, uploads read tightly packed rows from main memory. */
struct gl_plain_unpack gl_unpack_begin_plain(void);
void gl_unpack_end_plain(const struct gl_plain_unpack *saved);

/* How far an upload reads from its pointer. `depth` is 0 for a 2D image. */
int64_t gl_unpack_bytes(const struct gl_unpack_layout *layout, size_t pixel_bytes, GLsizei width,
                        GLsizei height, GLsizei depth);

/* The same, with one bit a pixel. */
int64_t gl_unpack_bitmap_bytes(const struct gl_unpack_layout *layout, GLsizei width, GLsizei height,
                               GLsizei depth);

/* The layout applies to a compressed upload only along the sides that are given here. */
struct gl_unpack_block {
    GLint width;
    GLint height;
    GLint depth;
    GLint bytes;
};

struct gl_unpack_block gl_unpack_get_block(void);

int64_t gl_unpack_compressed_bytes(const struct gl_unpack_layout *layout,
                                   const struct gl_unpack_block *block, GLsizei width,
                                   GLsizei height, GLsizei depth, GLsizei image_size);
