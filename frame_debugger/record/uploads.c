/* What reaches a buffer by a call that is not replayed, and is uploaded by a replay instead. */
#include "frame_debugger/record/recording.h"
#include "frame_debugger/snapshot/buffer.h"
#include "frame_debugger/substitutes.h"
#include "gl/wait.h"

GLuint record_buffer_at(GLenum target) {
    return gl_bound_name(GL_OBJECT_BUFFER, target);
}

/* A map for reading too, since the buffer cannot be saved any more if that outlasts the frame. */
void record_map(GLuint buffer, GLbitfield access) {
    if (!recording || (access & GL_MAP_PERSISTENT_BIT) || !gl_IsBuffer(buffer)) {
        return;
    }
    struct gl_object object = {GL_OBJECT_BUFFER, buffer};
    struct gl_guard guard = gl_guard_begin();
    bool is_mapped = buffer_status(buffer).is_mapped;
    gl_guard_end(guard);
    if (!is_mapped) {
        recording_write(object);
    }
}

void record_before_unmap(GLuint buffer) {
    if (!recording || !gl_IsBuffer(buffer)) {
        return;
    }
    struct gl_guard guard = gl_guard_begin();
    struct buffer_status status = buffer_status(buffer);
    gl_guard_end(guard);
    recording->result.buffer = status.is_mapped_for_writing || status.persistent_map ? buffer : 0;
    recording->result.offset = status.mapped_offset;
    recording->result.size = status.mapped_size;
}

void record_before_query_result(GLuint buffer, GLintptr offset, size_t size) {
    if (recording && buffer) {
        record_write(GL_OBJECT_BUFFER, buffer);
    }
    if (recording) {
        recording->result.buffer = buffer;
        recording->result.offset = (size_t)offset;
        recording->result.size = size;
    }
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
    buffer_write(substitute_of(upload->buffer), upload->offset, upload->size, upload->bytes);
}

/* The buffer is read, not the mapping: only the driver knows what the flushes let through. */
void record_buffer_result(void) {
    if (!recording || !recording->result.buffer) {
        return;
    }
    struct upload upload = {recording->result.buffer, recording->result.offset,
                            recording->result.size};
    recording->result.buffer = 0;
    if (recording->has_call_failed) {
        return;
    }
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
