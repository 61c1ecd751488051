/* How a display stores a pixel. */
#pragma once

#include "base/image.h"

/* Red, green, blue and alpha. Every bit that none of them has is set, so it is opaque without. */
struct pixel_layout {
    uint8_t bytes; /* 2 or 4 */
    uint8_t bits[4];
    uint8_t shifts[4];
};

/* Writes the first `width` pixels of a row, which is counted from the top. */
void pixel_layout_pack_row(const struct pixel_layout *layout, const struct image *image, int y,
                           int width, void *row);
