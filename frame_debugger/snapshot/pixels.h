/* An image read back to main memory at its own precision. Call inside a guard. */
#pragma once

#include "base/image.h"
#include "frame_debugger/state/attachment.h"

struct pixels {
    GLsizei width;
    GLsizei height;
    GLenum format;
    GLenum type;
    void *data;
};

/* Reads a colour image; one named 0 is the window, whose size is taken from `level`. */
bool pixels_read(struct pixels *pixels, const struct attachment *image,
                 const struct gl_level *level, struct error *error);
void pixels_finish(struct pixels *pixels);

size_t pixels_count_differing(const struct pixels *first, const struct pixels *second);

/* Any image as a person can look at it. Colours are clamped; depths are stretched into greys. */
bool pixels_view(struct image *view, const struct attachment *image, const struct gl_level *level,
                 struct error *error);
