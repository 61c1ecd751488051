/* The window's own colour, depth and stencil at one moment. */
#pragma once

#include "gl/copy/pixels.h"

struct window_config {
    GLsizei width;
    GLsizei height;
    bool is_srgb;
    bool keeps_pixels; /* later frames draw over what this one leaves */
};

struct window_snapshot {
    struct pixels color;
    struct gl_level exact_color_level;
    struct attachment
        exact_color; /* named 0 where `color` is exact, or the driver cannot copy it */
    struct gl_level depth_level;
    struct attachment depth; /* named 0 where there is none, or the driver cannot copy it */
};

struct gl_level window_level(const struct window_config *config);

/* Its depth and stencil as one image; of no format where it has neither. */
struct gl_level window_depth_level(const struct window_config *config);

/* A bit for each colour buffer that a draw to the window goes to. A snapshot holds only one. */
unsigned window_drawn_buffers(void);

bool window_snapshot_save(struct window_snapshot *snapshot, const struct window_config *config,
                          struct error *error);
void window_snapshot_restore(const struct window_snapshot *snapshot,
                             const struct window_config *config);
void window_snapshot_finish(struct window_snapshot *snapshot);
