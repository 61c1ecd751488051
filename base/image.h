/* Pixels in main memory: RGBA, 8 bits each, bottom row first as GL reads them. */
#pragma once

#include "base/error.h"

struct image {
    int width;
    int height;
    uint8_t *pixels;
};

/* Frees what the image held before. The new pixels are zero. */
bool image_allocate(struct image *image, int width, int height);
void image_finish(struct image *image);

/* Top row first, and without alpha, which would hide the colours in most viewers. */
bool image_save_png(const struct image *image, const char *path, struct error *error);
