/* Copying what a call points to, since the app may reuse that memory at once. */
#include "frame_debugger/record/recording.h"
#include "frame_debugger/snapshot/buffer.h"
#include "gl/formats.h"
#include "gl/names.h"
#include "gl/unpack.h"

#include <string.h>

const void *record_copy(const void *data, int64_t size) {
    void *copy = data && size >= 0 ? recording_alloc((size_t)size) : NULL;
    return copy ? memcpy(copy, data, (size_t)size) : NULL;
}

const void *record_parameter(GLenum name, const void *values) {
    bool is_vector = name == GL_TEXTURE_BORDER_COLOR || name == GL_TEXTURE_SWIZZLE_RGBA;
    return record_copy(values, (int64_t)sizeof(GLint) * (is_vector ? 4 : 1));
}

static bool has_unpack_buffer(void) {
    return gl_bound_name(GL_OBJECT_BUFFER, GL_PIXEL_UNPACK_BUFFER) != 0;
}

const void *record_upload(const void *data, int64_t size) {
    return has_unpack_buffer() ? data : record_copy(data, size);
}

const void *record_pixels(const void *pixels, GLsizei width, GLsizei height, GLsizei depth,
                          GLenum format, GLenum type) {
    if (!recording || !pixels || has_unpack_buffer()) {
        return pixels;
    }
    size_t pixel_bytes = gl_pixel_bytes(format, type);
    if (pixel_bytes == 0) {
        recorder_abandon("it calls %s with format 0x%x and type 0x%x, which vhud does not know",
                         gl_commands[recording->command].name, format, type);
        return NULL;
    }
    struct gl_unpack_layout layout = gl_unpack_get();
    return record_copy(pixels, gl_unpack_bytes(&layout, pixel_bytes, width, height, depth));
}

void record_map(GLenum target, GLbitfield access) {
    if (access & GL_MAP_WRITE_BIT) {
        record_write_bound(GL_OBJECT_BUFFER, target);
    }
}

void record_before_unmap(GLenum target) {
    GLuint buffer = gl_bound_name(GL_OBJECT_BUFFER, target);
    if (!recording || !buffer) {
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
        gl_Finish();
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
