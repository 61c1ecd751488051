/* Reading an image back to main memory at its own precision. */
#pragma once

#include "base/error.h"
#include "base/pixels.h"
#include "gl/copy/transfer.h"

/* The format and type that GL's pixel transfers take for a colour format. */
struct pixels_layout {
    GLenum format;
    GLenum type;
};

struct pixels_layout pixels_layout(enum pixel_format format);

/* From the bottom left. */
struct region {
    GLint x;
    GLint y;
    GLsizei width;
    GLsizei height;
};

/* These read a colour image; one named 0 is the window, whose size is taken from `level`. */
bool pixels_read(struct pixels *pixels, const struct attachment *image,
                 const struct gl_level *level, struct error *error);
bool pixels_read_region(struct pixels *pixels, const struct attachment *image,
                        const struct gl_level *level, struct region region, struct error *error);

/* Inside a transfer, from the framebuffer that is bound. */
bool pixels_read_bound(struct pixels *pixels, const struct gl_level *level, struct error *error);
