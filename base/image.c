#include "base/image.h"

#include "base/output.h"
#include "base/stb_memory.h"

#include <stdlib.h>
#include <string.h>

#define STBI_WRITE_NO_STDIO
#include <stb_image_write.h>

bool image_allocate(struct image *image, int width, int height) {
    image_finish(image);
    if (width <= 0 || height <= 0) {
        return false;
    }
    image->pixels = calloc((size_t)width * (size_t)height, 4);
    if (!image->pixels) {
        return false;
    }
    image->width = width;
    image->height = height;
    return true;
}

void image_finish(struct image *image) {
    free(image->pixels);
    *image = (struct image){0};
}

static void collect_bytes(void *contents, void *bytes, int size) {
    text_append_bytes(contents, bytes, (size_t)size);
}

struct png {
    const struct image *image;
    const uint8_t *rgb;
    struct text contents;
};

static void encode(void *data) {
    struct png *png = data;
    if (!stbi_write_png_to_func(collect_bytes, &png->contents, png->image->width,
                                png->image->height, 3, png->rgb, 0)) {
        png->contents.failed = true;
    }
}

bool image_save_png(const struct image *image, const char *path, struct error *error) {
    size_t width = (size_t)image->width;
    size_t height = (size_t)image->height;
    uint8_t *rgb = calloc(width * height, 3);
    if (!rgb) {
        return FAIL(error, "cannot write '%.400s': out of memory", path);
    }
    for (size_t y = 0; y < height; y++) {
        const uint8_t *row = image->pixels + (height - 1 - y) * width * 4;
        for (size_t x = 0; x < width; x++) {
            memcpy(rgb + (y * width + x) * 3, row + x * 4, 3);
        }
    }
    struct png png = {image, rgb};
    if (!stb_memory_run(encode, &png)) {
        png.contents.failed = true;
    }
    free(rgb);
    bool saved = output_save(path, OUTPUT_PNG, &png.contents, error);
    text_finish(&png.contents);
    return saved;
}
