#include "gl/copy/pixels.h"

#include "gl/copy/image_copy.h"
#include "gl/formats.h"
#include "gl/guard.h"

#include <stdlib.h>
#include <string.h>

/* GLES reads each kind of image in only one or two ways, so they are tried in turn. */
static const struct {
    GLint min_red_bits;
    GLenum format;
    GLenum type;
} read_formats[] = {
    {11, GL_RGBA, GL_FLOAT},        {9, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV},
    {0, GL_RGBA, GL_UNSIGNED_BYTE}, {0, GL_RGBA_INTEGER, GL_UNSIGNED_INT},
    {0, GL_RGBA_INTEGER, GL_INT},   {0, GL_RGBA, GL_FLOAT},
};

static bool read_region(struct pixels *pixels, const struct gl_level *level, struct region region,
                        struct error *error) {
    GLint red_bits = attachment_bits(GL_RED_BITS);
    const struct gl_format *stored = gl_format_find(level->internal_format);
    bool is_signed =
        stored && (stored->type == GL_BYTE || stored->type == GL_SHORT || stored->type == GL_INT);
    for (size_t i = 0; i < COUNT_OF(read_formats); i++) {
        if (red_bits < read_formats[i].min_red_bits ||
            (is_signed && read_formats[i].type == GL_UNSIGNED_INT)) {
            continue;
        }
        pixels_finish(pixels);
        *pixels = (struct pixels){region.width, region.height, read_formats[i].format,
                                  read_formats[i].type};
        pixels->data =
            calloc(pixels_count(pixels) + 1, gl_pixel_bytes(pixels->format, pixels->type));
        if (!pixels->data) {
            return FAIL(error, "out of memory");
        }
        gl_guard_failed();
        gl_ReadPixels(region.x, region.y, region.width, region.height, pixels->format, pixels->type,
                      pixels->data);
        if (!gl_guard_failed()) {
            return true;
        }
    }
    pixels_finish(pixels);
    return FAIL(error, "the driver would not read the image back");
}

static struct region whole(const struct gl_level *level) {
    return (struct region){0, 0, level->width, level->height};
}

bool pixels_read_bound(struct pixels *pixels, const struct gl_level *level, struct error *error) {
    return read_region(pixels, level, whole(level), error);
}

bool pixels_read_region(struct pixels *pixels, const struct attachment *image,
                        const struct gl_level *level, struct region region, struct error *error) {
    struct transfer transfer;
    transfer_begin(&transfer);
    struct attachment resolved = {0};
    if (level->samples && image->object.name) {
        resolved = image_flatten(&transfer, image, level);
    }
    const struct attachment *source = resolved.object.name ? &resolved : image;
    bool read = transfer_attach(&transfer, GL_FRAMEBUFFER, source, GL_COLOR_BUFFER_BIT)
                    ? read_region(pixels, level, region, error)
                    : FAIL(error, "the driver would not read the image back");
    transfer_end(&transfer);
    if (resolved.object.name) {
        gl_object_delete(resolved.object);
    }
    return read;
}

bool pixels_read(struct pixels *pixels, const struct attachment *image,
                 const struct gl_level *level, struct error *error) {
    return pixels_read_region(pixels, image, level, whole(level), error);
}

struct attachment pixels_bind_scratch(struct transfer *transfer, const struct gl_level *size) {
    struct gl_level level = {GL_TEXTURE_2D, 0,       size->width,     size->height, 1, 0,
                             GL_RGBA,       GL_RGBA, GL_UNSIGNED_BYTE};
    struct attachment scratch = image_create_like(&level);
    if (scratch.object.name &&
        !transfer_attach(transfer, GL_FRAMEBUFFER, &scratch, GL_COLOR_BUFFER_BIT)) {
        gl_object_delete(scratch.object);
        scratch.object.name = 0;
    }
    return scratch;
}

void pixels_finish(struct pixels *pixels) {
    free(pixels->data);
    *pixels = (struct pixels){0};
}

size_t pixels_count_differing(const struct pixels *first, const struct pixels *second) {
    if (!second->data || first->type != second->type ||
        pixels_count(first) != pixels_count(second)) {
        return pixels_count(first);
    }
    size_t size = gl_pixel_bytes(first->format, first->type);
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

struct pixel_value pixels_value(const struct pixels *pixels, size_t index) {
    if (pixels->type == GL_UNSIGNED_INT_2_10_10_10_REV) {
        uint32_t bits = ((const uint32_t *)pixels->data)[index];
        return (struct pixel_value){
            {bits & 1023, bits >> 10 & 1023, bits >> 20 & 1023, (bits >> 30) * 341}, 4, 1023};
    }
    bool is_color = pixels->format == GL_RGBA || pixels->format == GL_RGBA_INTEGER;
    struct pixel_value value = {.count = is_color ? 4 : 1,
                                .full = pixels->type == GL_FLOAT ? 1 : 255};
    for (size_t i = 0; i < value.count; i++) {
        value.components[i] = gl_read_number(pixels->type, pixels->data, index * value.count + i);
    }
    return value;
}
