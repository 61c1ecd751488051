/* An image in main memory at the precision that the GPU stored it in, bottom row first. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum pixel_format {
    PIXEL_RGBA8,
    PIXEL_RGB10_A2, /* red in the lowest bits of a uint32_t */
    PIXEL_RGBA32F,
    PIXEL_RGBA32UI,
    PIXEL_RGBA32I,
    PIXEL_DEPTH32F,
    PIXEL_STENCIL8,
};

/* A zeroed one is empty. */
struct pixels {
    int width;
    int height;
    enum pixel_format format;
    void *data;
    bool is_rounded; /* to 8 bits, since the image could be read in no other way */
};

/* Frees what it held before. The new pixels are zero. */
bool pixels_allocate(struct pixels *pixels, int width, int height, enum pixel_format format);
void pixels_finish(struct pixels *pixels);

static inline size_t pixels_count(const struct pixels *pixels) {
    return (size_t)pixels->width * (size_t)pixels->height;
}

/* All of `first` differ if `second` is empty, or has another size or format. */
size_t pixels_count_differing(const struct pixels *first, const struct pixels *second);

/* As stored: 0 to 255 for 8 bits. Depth and stencil have one component, and colours four. */
struct pixel_value {
    double components[4];
    size_t count;
    double full; /* the value that stands for white */
};

struct pixel_value pixels_value(const struct pixels *pixels, size_t index);
