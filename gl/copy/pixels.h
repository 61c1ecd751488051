/* An image read back to main memory at its own precision. Call inside a guard. */
#pragma once

#include "base/error.h"
#include "gl/copy/transfer.h"

struct pixels {
    GLsizei width;
    GLsizei height;
    GLenum format;
    GLenum type;
    void *data;
    bool is_rounded; /* to 8 bits, by the only way that it could be read */
};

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

/* Inside a transfer: binds a new 8-bit image of this size, to be deleted. Named 0 on failure. */
struct attachment pixels_bind_scratch(struct transfer *transfer, const struct gl_level *size);
void pixels_finish(struct pixels *pixels);

static inline size_t pixels_count(const struct pixels *pixels) {
    return (size_t)pixels->width * (size_t)pixels->height;
}

size_t pixels_count_differing(const struct pixels *first, const struct pixels *second);

/* As stored: 0 to 255 for 8 bits. Depth and stencil have one component, and colours four. */
struct pixel_value {
    double components[4];
    size_t count;
    double full; /* what stands for white */
};

struct pixel_value pixels_value(const struct pixels *pixels, size_t index);
