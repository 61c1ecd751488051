/* Copying what a call points to, since the app may reuse that memory at once. */
#include "frame_debugger/record/recording.h"
#include "frame_debugger/snapshot/buffer.h"
#include "gl/formats.h"
#include "gl/names.h"
#include "gl/unpack.h"
#include "gl/wait.h"

#include <string.h>

/* The size goes before the copy; see frame_copy_size. */
const void *record_copy(const void *data, int64_t size) {
    const size_t header = _Alignof(max_align_t);
    char *copy = data && size >= 0 && (uint64_t)size < SIZE_MAX / 2
                     ? recording_alloc(header + (size_t)size)
                     : NULL;
    if (!copy) {
        return NULL;
    }
    ((size_t *)(copy + header))[-1] = (size_t)size;
    return memcpy(copy + header, data, (size_t)size);
}

const char *record_text(const char *text, GLsizei length) {
    const size_t longest = 256;
    if (!text) {
        return NULL;
    }
    size_t size = strnlen(text, length < 0 || (size_t)length > longest ? longest : (size_t)length);
    char *copy = recording_alloc(size + 1);
    return copy ? memcpy(copy, text, size) : NULL;
}

const void *record_parameter(GLenum name, const void *values, size_t value_size) {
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
    return record_copy(values, (int64_t)(count * value_size));
}

/* `last` is where the last point starts. Both kinds of map list their targets in one order. */
const void *record_control_points(const void *points, size_t value_size, GLenum map, int64_t last) {
    static const int components[] = {4, 1, 3, 1, 2, 3, 4, 3, 4};
    size_t kind = map - (map >= GL_MAP2_COLOR_4 ? GL_MAP2_COLOR_4 : GL_MAP1_COLOR_4);
    int64_t values = kind < COUNT_OF(components) && last >= 0 ? last + components[kind] : 0;
    return record_copy(points, values * (int64_t)value_size);
}

const void *record_texel(const void *texel, GLenum format, GLenum type) {
    return record_copy(texel, (int64_t)gl_pixel_bytes(format, type));
}

static bool has_unpack_buffer(void) {
    return gl_bound_name(GL_OBJECT_BUFFER, GL_PIXEL_UNPACK_BUFFER) != 0;
}

void record_read_unpack_buffer(void) {
    record_read_bound(GL_PIXEL_UNPACK_BUFFER, 0, -1);
}

const void *record_bitmap(const void *bits, GLsizei width, GLsizei height) {
    if (!recording || has_unpack_buffer()) {
        return bits;
    }
    struct gl_unpack_layout layout = gl_unpack_get();
    GLsizei bytes_read = (layout.skip_pixels + width + 7) / 8;
    layout.row_length = ((layout.row_length ? layout.row_length : width) + 7) / 8;
    layout.skip_pixels = 0;
    return record_copy(bits, gl_unpack_bytes(&layout, 1, bytes_read, height, 0));
}

const void *record_upload(const void *data, int64_t size) {
    record_read_bound(GL_PIXEL_UNPACK_BUFFER, (intptr_t)data, size);
    return has_unpack_buffer() ? data : record_copy(data, size);
}

const void *record_pixels(const void *pixels, GLsizei width, GLsizei height, GLsizei depth,
                          GLenum format, GLenum type) {
    if (!recording || (!pixels && !has_unpack_buffer())) {
        return pixels;
    }
    size_t pixel_bytes = gl_pixel_bytes(format, type);
    if (pixel_bytes == 0) {
        recorder_abandon("it calls %s with format 0x%x and type 0x%x, which vhud does not know",
                         gl_commands[recording->command].name, format, type);
        return NULL;
    }
    struct gl_unpack_layout layout = gl_unpack_get();
    return record_upload(pixels, gl_unpack_bytes(&layout, pixel_bytes, width, height, depth));
}

GLuint record_buffer_at(GLenum target) {
    return gl_bound_name(GL_OBJECT_BUFFER, target);
}

void record_map(GLuint buffer, GLbitfield access) {
    if ((access & GL_MAP_WRITE_BIT) && !(access & GL_MAP_PERSISTENT_BIT)) {
        record_write(GL_OBJECT_BUFFER, buffer);
    }
}

void record_before_unmap(GLuint buffer) {
    if (!recording || !gl_IsBuffer(buffer)) {
        return;
    }
    struct gl_guard guard = gl_guard_begin();
    struct buffer_status status = buffer_status(buffer);
    gl_guard_end(guard);
    recording->unmapping.buffer = status.is_mapped_for_writing ? buffer : 0;
    recording->unmapping.offset = status.mapped_offset;
    recording->unmapping.size = status.mapped_size;
}

struct upload {
    GLuint buffer;
    size_t offset;
    size_t size;
    bool waits;
    void *bytes;
};

static void replay_upload(const void *data) {
    const struct upload *upload = data;
    /* The app's map waited for shaders that write to the buffer. An upload may overtake them. */
    if (upload->waits) {
        gl_wait();
    }
    buffer_write(upload->buffer, upload->offset, upload->size, upload->bytes);
}

/* The buffer is read, not the mapping: only the driver knows what the flushes let through. */
void record_after_unmap(void) {
    if (!recording || !recording->unmapping.buffer) {
        return;
    }
    struct upload upload = {recording->unmapping.buffer, recording->unmapping.offset,
                            recording->unmapping.size};
    recording->unmapping.buffer = 0;
    /* A buffer that was mapped before the frame began can only be saved now. */
    const struct frame_object *entry =
        recording_write((struct gl_object){GL_OBJECT_BUFFER, upload.buffer});
    upload.waits = entry && entry->is_rendered;
    upload.bytes = recording_alloc(upload.size);
    if (!upload.bytes) {
        return;
    }
    struct gl_guard guard = gl_guard_begin();
    if (!buffer_read(upload.buffer, upload.offset, upload.size, upload.bytes)) {
        recorder_abandon("the driver would not read buffer %u back", upload.buffer);
    }
    gl_guard_end(guard);
    record_call(replay_upload, &upload, sizeof upload);
}
