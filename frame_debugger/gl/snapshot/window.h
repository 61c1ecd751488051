/* The window's own colour, depth and stencil at one moment. Call inside a guard. */
#pragma once

#include "gl/copy/pixels.h"

struct window_config {
    GLsizei width;
    GLsizei height;
    bool is_srgb;
    bool keeps_pixels; /* later frames draw over what this one leaves */
};

struct window_version {
    struct pixels color;
    struct gl_level exact_color_level;
    struct attachment
        exact_color; /* named 0 where `color` is exact, or the driver cannot copy it */
    struct gl_level depth_level;
    struct attachment depth; /* named 0 where there is none, or the driver cannot copy it */
};

struct gl_level window_level(const struct window_config *shape);

/* Its depth and stencil as one image; of no format where it has neither. */
struct gl_level window_depth_level(const struct window_config *shape);

/* A bit for each colour buffer that draws to the window now go to. A version holds only one. */
unsigned window_drawn_buffers(void);

bool window_version_save(struct window_version *version, const struct window_config *shape,
                         struct error *error);
void window_version_restore(const struct window_version *version,
                            const struct window_config *shape);
void window_version_finish(struct window_version *version);
