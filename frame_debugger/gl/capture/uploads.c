/* What reaches a buffer by a call that is not replayed, and is uploaded by a replay instead. */
#include "frame_debugger/gl/capture/cost.h"
#include "frame_debugger/gl/capture/state.h"
#include "frame_debugger/gl/substitutes.h"
#include "gl/copy/buffer.h"

GLuint capture_buffer_at(GLenum target) {
    return gl_bound_name(GL_OBJECT_BUFFER, target);
}

/* A map for reading too, since the buffer cannot be saved any more if that outlasts the frame. */
void capture_map(GLuint buffer, GLbitfield access) {
    if (!current_capture || (access & GL_MAP_PERSISTENT_BIT) || !gl_IsBuffer(buffer)) {
        return;
    }
    struct gl_object object = {GL_OBJECT_BUFFER, buffer};
    struct gl_guard guard = gl_guard_begin();
    bool is_mapped = buffer_status(buffer).is_mapped;
    gl_guard_end(guard);
    if (!is_mapped) {
        capture_save_object(object);
    }
}

void capture_before_unmap(GLuint buffer) {
    if (!current_capture || !gl_IsBuffer(buffer)) {
        return;
    }
    struct gl_guard guard = gl_guard_begin();
    struct buffer_status status = buffer_status(buffer);
    gl_guard_end(guard);
    current_capture->result.buffer =
        status.is_mapped_for_writing || status.persistent_map ? buffer : 0;
    current_capture->result.offset = status.mapped_offset;
    current_capture->result.size = status.mapped_size;
}

void capture_before_query_result(GLuint buffer, GLintptr offset, size_t size) {
    if (current_capture && buffer) {
        capture_write(GL_OBJECT_BUFFER, buffer);
    }
    if (current_capture) {
        current_capture->result.buffer = buffer;
        current_capture->result.offset = (size_t)offset;
        current_capture->result.size = size;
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
        gl_Finish();
    }
    buffer_write(substitute_of(upload->buffer), upload->offset, upload->size, upload->bytes);
}

/* The buffer is read, not the mapping: only the driver knows what the flushes let through. */
void capture_buffer_result(void) {
    if (!current_capture || !current_capture->result.buffer) {
        return;
    }
    struct upload upload = {current_capture->result.buffer, current_capture->result.offset,
                            current_capture->result.size};
    current_capture->result.buffer = 0;
    if (current_capture->has_call_failed) {
        return;
    }
    /* A buffer that was mapped before the frame began can only be saved now. */
    const struct frame_object *entry =
        capture_save_object((struct gl_object){GL_OBJECT_BUFFER, upload.buffer});
    upload.waits = entry && entry->is_rendered;
    upload.bytes = capture_alloc(upload.size);
    if (!upload.bytes) {
        return;
    }
    struct gl_guard guard = gl_guard_begin();
    capture_cost_before_read();
    if (!buffer_read(upload.buffer, upload.offset, upload.size, upload.bytes)) {
        capture_abandon("the driver would not read buffer %u back", upload.buffer);
    }
    gl_guard_end(guard);
    capture_upload_call(replay_upload, &upload, sizeof upload);
}
