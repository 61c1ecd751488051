#include "gl/copy/pixels.h"

#include "gl/copy/image_copy.h"
#include "gl/formats.h"
#include "gl/guard.h"

#include <assert.h>

struct pixels_layout pixels_layout(enum pixel_format format) {
    static const struct pixels_layout layouts[] = {
        [PIXEL_RGBA8] = {GL_RGBA, GL_UNSIGNED_BYTE},
        [PIXEL_RGB10_A2] = {GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV},
        [PIXEL_RGBA32F] = {GL_RGBA, GL_FLOAT},
        [PIXEL_RGBA32UI] = {GL_RGBA_INTEGER, GL_UNSIGNED_INT},
        [PIXEL_RGBA32I] = {GL_RGBA_INTEGER, GL_INT},
    };
    assert(format < COUNT_OF(layouts));
    return layouts[format];
}

/* GLES reads each kind of image in only one or two ways, so they are tried in turn. */
static const struct {
    GLint min_red_bits;
    enum pixel_format format;
} read_formats[] = {
    {11, PIXEL_RGBA32F}, {9, PIXEL_RGB10_A2}, {0, PIXEL_RGBA8},
    {0, PIXEL_RGBA32UI}, {0, PIXEL_RGBA32I},  {0, PIXEL_RGBA32F},
};

static bool read_region(struct pixels *pixels, const struct gl_level *level, struct region region,
                        struct error *error) {
    assert(gl_guard_is_active());
    GLint red_bits = attachment_bits(GL_RED_BITS);
    const struct gl_format *stored = gl_format_find(level->internal_format);
    bool is_signed =
        stored && (stored->type == GL_BYTE || stored->type == GL_SHORT || stored->type == GL_INT);
    for (size_t i = 0; i < COUNT_OF(read_formats); i++) {
        enum pixel_format format = read_formats[i].format;
        if (red_bits < read_formats[i].min_red_bits || (is_signed && format == PIXEL_RGBA32UI)) {
            continue;
        }
        if (!pixels_allocate(pixels, region.width, region.height, format)) {
            return FAIL(error, "out of memory");
        }
        struct pixels_layout layout = pixels_layout(format);
        gl_guard_failed();
        gl_ReadPixels(region.x, region.y, region.width, region.height, layout.format, layout.type,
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
