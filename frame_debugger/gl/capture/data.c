/* Copying what a call points to, since the app may reuse that memory at once. */
#include "frame_debugger/gl/capture/state.h"
#include "gl/formats.h"
#include "gl/names.h"
#include "gl/unpack.h"

#include <string.h>

const char *capture_text(const char *text, GLsizei length) {
    const size_t longest = 256;
    if (!text) {
        return NULL;
    }
    size_t size = strnlen(text, length < 0 || (size_t)length > longest ? longest : (size_t)length);
    char *copy = capture_alloc(size + 1);
    return copy ? memcpy(copy, text, size) : NULL;
}

const void *capture_parameter(GLenum name, const void *values, size_t value_size) {
    static const struct {
        GLenum name;
        size_t count;
    } vectors[] = {
        {GL_AMBIENT, 4},
        {GL_AMBIENT_AND_DIFFUSE, 4},
        {GL_COLOR_INDEXES, 3},
        {GL_DIFFUSE, 4},
        {GL_EMISSION, 4},
        {GL_EYE_PLANE, 4},
        {GL_FOG_COLOR, 4},
        {GL_LIGHT_MODEL_AMBIENT, 4},
        {GL_OBJECT_PLANE, 4},
        {GL_PATCH_DEFAULT_INNER_LEVEL, 2},
        {GL_PATCH_DEFAULT_OUTER_LEVEL, 4},
        {GL_POINT_DISTANCE_ATTENUATION, 3},
        {GL_POSITION, 4},
        {GL_SPECULAR, 4},
        {GL_SPOT_DIRECTION, 3},
        {GL_TEXTURE_BORDER_COLOR, 4},
        {GL_TEXTURE_ENV_COLOR, 4},
        {GL_TEXTURE_SWIZZLE_RGBA, 4},
    };
    size_t count = 1;
    for (size_t i = 0; i < COUNT_OF(vectors); i++) {
        count = vectors[i].name == name ? vectors[i].count : count;
    }
    return capture_copy(values, (int64_t)(count * value_size));
}

/* `last` is where the last point starts. Both kinds of map list their targets in one order. */
const void *capture_control_points(const void *points, size_t value_size, GLenum map,
                                   int64_t last) {
    static const int components[] = {4, 1, 3, 1, 2, 3, 4, 3, 4};
    size_t kind = map - (map >= GL_MAP2_COLOR_4 ? GL_MAP2_COLOR_4 : GL_MAP1_COLOR_4);
    int64_t values = kind < COUNT_OF(components) && last >= 0 ? last + components[kind] : 0;
    return capture_copy(points, values * (int64_t)value_size);
}

static size_t known_pixel_bytes(GLenum format, GLenum type) {
    size_t bytes = gl_pixel_bytes(format, type);
    if (current_capture && bytes == 0) {
        capture_abandon_unless_rejected(
            "it calls %s with format 0x%x and type 0x%x, which vhud does not know",
            gl_commands[current_capture->command].name, format, type);
    }
    return bytes;
}

const void *capture_texel(const void *texel, GLenum format, GLenum type) {
    return texel ? capture_copy(texel, (int64_t)known_pixel_bytes(format, type)) : NULL;
}

static bool has_unpack_buffer(void) {
    return gl_bound_name(GL_OBJECT_BUFFER, GL_PIXEL_UNPACK_BUFFER) != 0;
}

const void *capture_upload(const void *data, int64_t size) {
    capture_read_bound(GL_PIXEL_UNPACK_BUFFER, (intptr_t)data, size);
    return has_unpack_buffer() ? data : capture_copy(data, size);
}

const void *capture_bitmap(const void *bits, GLsizei width, GLsizei height) {
    return capture_pixels(bits, width, height, 0, GL_COLOR_INDEX, GL_BITMAP);
}

const void *capture_pixels(const void *pixels, GLsizei width, GLsizei height, GLsizei depth,
                           GLenum format, GLenum type) {
    if (!current_capture || (!pixels && !has_unpack_buffer())) {
        return pixels;
    }
    struct gl_unpack_layout layout = gl_unpack_get();
    int64_t size = type == GL_BITMAP ? gl_unpack_bitmap_bytes(&layout, width, height, depth)
                                     : gl_unpack_bytes(&layout, known_pixel_bytes(format, type),
                                                       width, height, depth);
    return capture_upload(pixels, size);
}

const void *capture_compressed(const void *data, GLsizei width, GLsizei height, GLsizei depth,
                               GLsizei image_size) {
    if (!current_capture) {
        return data;
    }
    struct gl_guard guard = gl_guard_begin();
    struct gl_unpack_layout layout = gl_unpack_get();
    struct gl_unpack_block block = gl_unpack_get_block();
    gl_guard_end(guard);
    return capture_upload(
        data, gl_unpack_compressed_bytes(&layout, &block, width, height, depth, image_size));
}
