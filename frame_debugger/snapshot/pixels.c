#include "frame_debugger/snapshot/pixels.h"

#include "base/number.h"
#include "frame_debugger/snapshot/image_copy.h"
#include "frame_debugger/snapshot/quad.h"
#include "gl/context.h"
#include "gl/formats.h"
#include "gl/guard.h"

#include <stdlib.h>
#include <string.h>

/* GLES reads each kind of image in only one or two ways, so they are tried in turn. */
static const struct {
    GLint least_red_bits;
    GLenum format;
    GLenum type;
} read_formats[] = {
    {11, GL_RGBA, GL_FLOAT},        {9, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV},
    {0, GL_RGBA, GL_UNSIGNED_BYTE}, {0, GL_RGBA_INTEGER, GL_UNSIGNED_INT},
    {0, GL_RGBA_INTEGER, GL_INT},   {0, GL_RGBA, GL_FLOAT},
};

static size_t pixel_count(const struct pixels *pixels) {
    return (size_t)pixels->width * (size_t)pixels->height;
}

static bool read_bound(struct pixels *pixels, const struct gl_level *level, struct error *error) {
    GLint red_bits = attachment_bits(GL_RED_BITS);
    for (size_t i = 0; i < COUNT_OF(read_formats); i++) {
        if (red_bits < read_formats[i].least_red_bits) {
            continue;
        }
        pixels_finish(pixels);
        *pixels = (struct pixels){level->width, level->height, read_formats[i].format,
                                  read_formats[i].type};
        pixels->data =
            calloc(pixel_count(pixels) + 1, gl_pixel_bytes(pixels->format, pixels->type));
        if (!pixels->data) {
            return FAIL(error, "out of memory");
        }
        gl_guard_failed();
        gl_ReadPixels(0, 0, level->width, level->height, pixels->format, pixels->type,
                      pixels->data);
        if (!gl_guard_failed()) {
            return true;
        }
    }
    pixels_finish(pixels);
    return FAIL(error, "the driver would not read the target back");
}

/* One layer of the image as a plain 2D texture, with any samples resolved; named 0 on failure. */
static struct attachment copy_to_texture(struct transfer *transfer, const struct attachment *image,
                                         const struct gl_level *level) {
    struct gl_level plain = *level;
    plain.target = GL_TEXTURE_2D;
    plain.depth = 1;
    plain.samples = 0;
    return image_clone(transfer, image, &plain);
}

bool pixels_read(struct pixels *pixels, const struct attachment *image,
                 const struct gl_level *level, struct error *error) {
    struct transfer transfer;
    transfer_begin(&transfer);
    struct attachment resolved = {0};
    if (level->samples && image->object.name) {
        resolved = copy_to_texture(&transfer, image, level);
    }
    const struct attachment *source = resolved.object.name ? &resolved : image;
    bool read = transfer_attach(&transfer, GL_FRAMEBUFFER, source, GL_COLOR_BUFFER_BIT)
                    ? read_bound(pixels, level, error)
                    : FAIL(error, "the driver would not read the target back");
    transfer_end(&transfer);
    if (resolved.object.name) {
        gl_object_delete(resolved.object);
    }
    return read;
}

void pixels_finish(struct pixels *pixels) {
    free(pixels->data);
    *pixels = (struct pixels){0};
}

size_t pixels_count_differing(const struct pixels *first, const struct pixels *second) {
    if (!second->data || first->type != second->type || pixel_count(first) != pixel_count(second)) {
        return pixel_count(first);
    }
    size_t size = gl_pixel_bytes(first->format, first->type);
    const char *a = first->data;
    const char *b = second->data;
    size_t differing = 0;
    if (memcmp(a, b, pixel_count(first) * size) != 0) {
        for (size_t i = 0; i < pixel_count(first); i++) {
            differing += memcmp(a + i * size, b + i * size, size) != 0;
        }
    }
    return differing;
}

static uint8_t channel_byte(const struct pixels *pixels, size_t index) {
    switch (pixels->type) {
    case GL_FLOAT: {
        float value = ((const float *)pixels->data)[index];
        return value > 0 ? (uint8_t)number_round(MIN_OF(value, 1.0F) * 255) : 0;
    }
    case GL_UNSIGNED_INT_2_10_10_10_REV:
        return (uint8_t)(((const uint32_t *)pixels->data)[index / 4] >> (index % 4 * 10) >> 2);
    case GL_UNSIGNED_INT:
        return (uint8_t)MIN_OF(((const uint32_t *)pixels->data)[index], 255U);
    case GL_INT:
        return (uint8_t)CLAMP(((const int32_t *)pixels->data)[index], 0, 255);
    default:
        return ((const uint8_t *)pixels->data)[index];
    }
}

/* GLES cannot read depth back, so a shader spreads it over three colour channels. */
static bool read_packed_depth(struct pixels *pixels, const struct attachment *image,
                              const struct gl_level *level, struct error *error) {
    static const char pack_depth[] =
        "uniform sampler2D depths;\n"
        "varying vec2 position;\n"
        "void main() {\n"
        "    float whole = floor(texture2D(depths, position).r * 16777215.0);\n"
        "    vec3 bytes = mod(floor(whole / vec3(65536.0, 256.0, 1.0)), 256.0);\n"
        "    gl_FragColor = vec4(bytes / 255.0, 1.0);\n"
        "}\n";
    struct gl_level packed_level = {GL_TEXTURE_2D, 0,       level->width,    level->height, 1, 0,
                                    GL_RGBA,       GL_RGBA, GL_UNSIGNED_BYTE};
    struct transfer transfer;
    transfer_begin(&transfer);
    struct attachment copy = copy_to_texture(&transfer, image, level);
    struct attachment packed = image_create_like(&packed_level);
    GLuint texture = copy.object.name;
    if (!texture && image->object.target == GL_TEXTURE_2D) {
        texture = image->object.name;
    }
    bool read = false;
    if (texture && packed.object.name &&
        transfer_attach(&transfer, GL_FRAMEBUFFER, &packed, GL_COLOR_BUFFER_BIT)) {
        struct quad quad;
        if (quad_begin(&quad, pack_depth, texture, level->width, level->height, error)) {
            quad_draw();
            read = read_bound(pixels, level, error);
        }
        quad_end(&quad);
    } else {
        error_format(error, "the driver cannot show this depth buffer");
    }
    transfer_end(&transfer);
    GL_FORWARD(DeleteTextures)(2, (GLuint[]){copy.object.name, packed.object.name});
    return read;
}

static uint32_t unpack_depth(const uint8_t *pixel) {
    return (uint32_t)pixel[0] << 16 | (uint32_t)pixel[1] << 8 | pixel[2];
}

/* The nearest depth drawn is black, the farthest light grey, and the far plane white. */
static void stretch_depths(struct image *view) {
    const uint32_t far_plane = 0xffffff;
    const uint64_t farthest_grey = 224;
    uint8_t *end = view->pixels + (size_t)view->width * (size_t)view->height * 4;
    uint32_t nearest = far_plane;
    uint32_t farthest = 0;
    for (const uint8_t *pixel = view->pixels; pixel < end; pixel += 4) {
        uint32_t depth = unpack_depth(pixel);
        nearest = MIN_OF(nearest, depth);
        farthest = depth == far_plane ? farthest : MAX_OF(farthest, depth);
    }
    for (uint8_t *pixel = view->pixels; pixel < end; pixel += 4) {
        uint32_t depth = unpack_depth(pixel);
        uint64_t grey = (depth - nearest) * farthest_grey / MAX_OF(farthest - nearest, 1U);
        memset(pixel, depth == far_plane ? 255 : (int)grey, 3);
    }
}

bool pixels_view(struct image *view, const struct attachment *image, const struct gl_level *level,
                 struct error *error) {
    bool is_depth = gl_format_aspects(level->internal_format) & GL_DEPTH_BUFFER_BIT;
    struct pixels pixels = {0};
    if (!(is_depth ? read_packed_depth : pixels_read)(&pixels, image, level, error)) {
        return false;
    }
    bool allocated = image_allocate(view, pixels.width, pixels.height);
    for (size_t i = 0; allocated && i < pixel_count(&pixels) * 4; i++) {
        view->pixels[i] = channel_byte(&pixels, i);
    }
    pixels_finish(&pixels);
    if (allocated && is_depth) {
        stretch_depths(view);
    }
    return allocated || FAIL(error, "out of memory");
}
