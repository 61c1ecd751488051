#include "frame_debugger/picture.h"

#include "base/number.h"

#include <string.h>

static uint8_t to_byte(double value, double full) {
    return value > 0 ? (uint8_t)number_round(MIN_OF(value / full, 1.0) * 255) : 0;
}

static void copy_colors(struct image *picture, const struct pixels *pixels) {
    if (pixels->format == PIXEL_RGBA8) {
        memcpy(picture->pixels, pixels->data, pixels_count(pixels) * 4);
        return;
    }
    for (size_t i = 0; i < pixels_count(pixels); i++) {
        struct pixel_value value = pixels_value(pixels, i);
        for (size_t c = 0; c < 4; c++) {
            picture->pixels[i * 4 + c] = to_byte(value.components[c], value.full);
        }
    }
}

/* The nearest depth drawn is black, the farthest light grey, and the far plane white. */
static void stretch_depths(struct image *picture, const struct pixels *pixels) {
    const float farthest_grey = 224;
    const float *depths = pixels->data;
    float nearest = 1;
    float farthest = 0;
    for (size_t i = 0; i < pixels_count(pixels); i++) {
        nearest = MIN_OF(nearest, depths[i]);
        farthest = depths[i] < 1 ? MAX_OF(farthest, depths[i]) : farthest;
    }
    float scale = farthest > nearest ? farthest_grey / (farthest - nearest) : 0;
    for (size_t i = 0; i < pixels_count(pixels); i++) {
        memset(picture->pixels + i * 4, depths[i] < 1 ? (int)((depths[i] - nearest) * scale) : 255,
               4);
    }
}

static void stretch_stencil(struct image *picture, const struct pixels *pixels) {
    const uint8_t *values = pixels->data;
    int highest = 1;
    for (size_t i = 0; i < pixels_count(pixels); i++) {
        highest = MAX_OF(highest, values[i]);
    }
    for (size_t i = 0; i < pixels_count(pixels); i++) {
        memset(picture->pixels + i * 4, values[i] * 255 / highest, 4);
    }
}

static void keep_channel(struct image *picture, enum channel channel) {
    for (size_t i = 0; i < (size_t)picture->width * picture->height; i++) {
        uint8_t *pixel = picture->pixels + i * 4;
        memset(pixel, pixel[channel - CHANNEL_RED], 3);
    }
}

bool picture_make(struct image *picture, const struct pixels *pixels, enum channel channel) {
    if (!image_allocate(picture, pixels->width, pixels->height)) {
        return false;
    }
    if (pixels->format == PIXEL_DEPTH32F) {
        stretch_depths(picture, pixels);
    } else if (pixels->format == PIXEL_STENCIL8) {
        stretch_stencil(picture, pixels);
    } else {
        copy_colors(picture, pixels);
    }
    if (channel != CHANNEL_RGB) {
        keep_channel(picture, channel);
    }
    return true;
}

/* The mean of a few texels from the part of `whole` that one pixel stands for. */
static void shrink_into(uint8_t *pixel, const struct image *whole, const struct image *small, int x,
                        int y) {
    const int taps = 3;
    unsigned sums[4] = {0};
    for (int tap = 0; tap < taps * taps; tap++) {
        int64_t column =
            ((int64_t)x * taps + tap % taps) * whole->width / ((int64_t)small->width * taps);
        int64_t row =
            ((int64_t)y * taps + tap / taps) * whole->height / ((int64_t)small->height * taps);
        for (size_t c = 0; c < 4; c++) {
            sums[c] += whole->pixels[(row * whole->width + column) * 4 + c];
        }
    }
    for (size_t c = 0; c < 4; c++) {
        pixel[c] = (uint8_t)(sums[c] / (taps * taps));
    }
}

bool picture_make_thumbnail(struct image *thumbnail, const struct pixels *pixels, int side) {
    struct image whole = {0};
    int longest = MAX_OF(MAX_OF(pixels->width, pixels->height), side);
    if (!picture_make(&whole, pixels, CHANNEL_RGB) ||
        !image_allocate(thumbnail, MAX_OF(pixels->width * side / longest, 1),
                        MAX_OF(pixels->height * side / longest, 1))) {
        image_finish(&whole);
        return false;
    }
    bool has_colors = false;
    bool has_shape = false;
    for (int i = 0; i < thumbnail->width * thumbnail->height; i++) {
        uint8_t *pixel = thumbnail->pixels + (size_t)i * 4;
        shrink_into(pixel, &whole, thumbnail, i % thumbnail->width, i / thumbnail->width);
        has_colors |= memcmp(pixel, thumbnail->pixels, 3) != 0;
        has_shape |= pixel[3] != thumbnail->pixels[3];
    }
    if (has_shape && !has_colors) {
        keep_channel(thumbnail, CHANNEL_ALPHA);
    }
    for (int i = 0; i < thumbnail->width * thumbnail->height; i++) {
        thumbnail->pixels[(size_t)i * 4 + 3] = 255;
    }
    image_finish(&whole);
    return true;
}

void picture_paint_outline(struct image *picture, const struct image *outline, int thickness) {
    static const uint8_t orange[3] = {255, 140, 0};
    for (int y = 0; y < outline->height; y++) {
        for (int x = 0; x < outline->width; x++) {
            bool is_wire = outline->pixels[((size_t)y * outline->width + x) * 4 + 3];
            for (int i = 0; is_wire && i < thickness * thickness; i++) {
                int column = MIN_OF(x + i % thickness, picture->width - 1);
                int row = MIN_OF(y + i / thickness, picture->height - 1);
                memcpy(picture->pixels + ((size_t)row * picture->width + column) * 4, orange,
                       sizeof orange);
            }
        }
    }
}

void picture_format_value(const struct pixel_value *value, char *text, size_t size) {
    text_format(text, size, "%s", value->count ? "" : "n/a");
    int digits = value->full > 1 ? 10 : value->count > 1 ? 4 : 6;
    for (size_t i = 0; i < value->count; i++) {
        text_format_more(text, size, "%s%.*g", i ? " " : "", digits, value->components[i]);
    }
}

uint32_t picture_color_of(const struct pixel_value *value) {
    uint32_t color = 0;
    for (size_t c = 0; c < 3; c++) {
        color = (color | to_byte(value->components[value->count > 1 ? c : 0], value->full)) << 8;
    }
    return color | 0xff;
}
