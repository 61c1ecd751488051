#include "inject/input/pixel_layout.h"

static uint32_t pack(const struct pixel_layout *layout, const uint8_t *rgba) {
    uint32_t pixel = UINT32_MAX;
    for (size_t i = 0; i < 4; i++) {
        uint32_t full = (1U << layout->bits[i]) - 1;
        pixel ^= (full - (rgba[i] * full + 127) / 255) << layout->shifts[i];
    }
    return pixel;
}

void pixel_layout_pack_row(const struct pixel_layout *layout, const struct image *image, int y,
                           int width, void *row) {
    const uint8_t *from = image->pixels + (size_t)(image->height - 1 - y) * image->width * 4;
    for (int x = 0; x < width; x++, from += 4) {
        if (layout->bytes == 2) {
            ((uint16_t *)row)[x] = (uint16_t)pack(layout, from);
        } else {
            ((uint32_t *)row)[x] = pack(layout, from);
        }
    }
}
