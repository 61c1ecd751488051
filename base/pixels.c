#include "base/pixels.h"

#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static const size_t pixel_bytes[] = {
    [PIXEL_RGBA8] = 4,    [PIXEL_RGB10_A2] = 4, [PIXEL_RGBA32F] = 16, [PIXEL_RGBA32UI] = 16,
    [PIXEL_RGBA32I] = 16, [PIXEL_DEPTH32F] = 4, [PIXEL_STENCIL8] = 1,
};

bool pixels_allocate(struct pixels *pixels, int width, int height, enum pixel_format format) {
    pixels_finish(pixels);
    *pixels = (struct pixels){width, height, format};
    pixels->data = calloc(pixels_count(pixels) + 1, pixel_bytes[format]);
    return pixels->data != NULL;
}

void pixels_finish(struct pixels *pixels) {
    free(pixels->data);
    *pixels = (struct pixels){0};
}

size_t pixels_count_differing(const struct pixels *first, const struct pixels *second) {
    if (!second->data || first->format != second->format ||
        pixels_count(first) != pixels_count(second)) {
        return pixels_count(first);
    }
    size_t size = pixel_bytes[first->format];
    const char *a = first->data;
    const char *b = second->data;
    size_t differing = 0;
    if (memcmp(a, b, pixels_count(first) * size) != 0) {
        for (size_t i = 0; i < pixels_count(first); i++) {
            differing += memcmp(a + i * size, b + i * size, size) != 0;
        }
    }
    return differing;
}

static double read_component(const struct pixels *pixels, size_t index) {
    switch (pixels->format) {
    case PIXEL_RGBA32F:
    case PIXEL_DEPTH32F:
        return ((const float *)pixels->data)[index];
    case PIXEL_RGBA32UI:
        return ((const uint32_t *)pixels->data)[index];
    case PIXEL_RGBA32I:
        return ((const int32_t *)pixels->data)[index];
    default:
        return ((const uint8_t *)pixels->data)[index];
    }
}

struct pixel_value pixels_value(const struct pixels *pixels, size_t index) {
    assert(pixels->data && index < pixels_count(pixels));
    enum pixel_format format = pixels->format;
    if (format == PIXEL_RGB10_A2) {
        uint32_t bits = ((const uint32_t *)pixels->data)[index];
        return (struct pixel_value){
            {bits & 1023, bits >> 10 & 1023, bits >> 20 & 1023, (bits >> 30) * 341}, 4, 1023};
    }
    struct pixel_value value = {
        .count = format == PIXEL_DEPTH32F || format == PIXEL_STENCIL8 ? 1 : 4,
        .full = format == PIXEL_RGBA32F || format == PIXEL_DEPTH32F ? 1 : 255,
    };
    for (size_t i = 0; i < value.count; i++) {
        value.components[i] = read_component(pixels, index * value.count + i);
    }
    return value;
}
