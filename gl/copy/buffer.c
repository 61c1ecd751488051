#include "gl/copy/buffer.h"

#include "gl/context.h"
#include "gl/guard.h"
#include "gl/track.h"

#include <assert.h>
#include <string.h>

static struct gl_object bind_buffer(GLenum target, GLuint buffer) {
    return gl_object_bind((struct gl_object){GL_OBJECT_BUFFER, buffer, target});
}

static GLenum work_target(void) {
    return gl_has(GL_FEATURE_ES3) ? GL_COPY_WRITE_BUFFER : GL_ARRAY_BUFFER;
}

static size_t bound_parameter(GLenum query) {
    GLint64 wide = 0;
    GLint narrow = 0;
    if (gl_has(GL_FEATURE_ES3)) {
        gl_GetBufferParameteri64v(work_target(), query, &wide);
        return (size_t)wide;
    }
    gl_GetBufferParameteriv(work_target(), query, &narrow);
    return (size_t)narrow;
}

struct buffer_status buffer_status(GLuint buffer) {
    assert(gl_guard_is_active());
    /* A vertex array may hold a deleted one, and binding its name would make another. */
    if (!gl_IsBuffer(buffer)) {
        return (struct buffer_status){0};
    }
    struct gl_object previous = bind_buffer(work_target(), buffer);
    struct buffer_status status = {
        .size = bound_parameter(GL_BUFFER_SIZE),
        .usage = (GLenum)bound_parameter(GL_BUFFER_USAGE),
        .is_immutable =
            gl_has(GL_FEATURE_BUFFER_STORAGE) && bound_parameter(GL_BUFFER_IMMUTABLE_STORAGE),
        .is_mapped = gl_has(GL_FEATURE_MAP_BUFFER) && bound_parameter(GL_BUFFER_MAPPED),
    };
    status.is_mapped_for_writing = status.is_mapped;
    status.mapped_size = status.size;
    if (status.is_mapped && gl_has(GL_FEATURE_ES3)) {
        size_t access = bound_parameter(GL_BUFFER_ACCESS_FLAGS);
        status.is_mapped_persistently = access & GL_MAP_PERSISTENT_BIT;
        status.is_mapped = !status.is_mapped_persistently;
        status.is_mapped_for_writing = status.is_mapped && (access & GL_MAP_WRITE_BIT);
        status.mapped_offset = bound_parameter(GL_BUFFER_MAP_OFFSET);
        status.mapped_size = bound_parameter(GL_BUFFER_MAP_LENGTH);
        if (!status.is_mapped && (access & GL_MAP_WRITE_BIT)) {
            gl_GetBufferPointerv(work_target(), GL_BUFFER_MAP_POINTER, &status.persistent_map);
        }
    }
    gl_object_bind(previous);
    return status;
}

void buffer_unmap(GLuint buffer) {
    assert(gl_guard_is_active());
    struct gl_object previous = bind_buffer(work_target(), buffer);
    GL_BY_FEATURE(MAP_BUFFER, UnmapBuffer)(work_target());
    gl_object_bind(previous);
}

/* Immutable storage may refuse maps and uploads, but never a copy to or from another buffer. */
struct staging {
    GLuint buffer;
    struct gl_object app_bindings[2];
};

static struct staging staging_begin(GLuint app_buffer, size_t size, const void *data) {
    struct staging staging;
    gl_GenBuffers(1, &staging.buffer);
    staging.app_bindings[0] = bind_buffer(GL_COPY_READ_BUFFER, staging.buffer);
    staging.app_bindings[1] = bind_buffer(GL_COPY_WRITE_BUFFER, app_buffer);
    gl_BufferData(GL_COPY_READ_BUFFER, (GLsizeiptr)size, data, GL_STREAM_READ);
    return staging;
}

static void staging_end(const struct staging *staging) {
    gl_object_bind(staging->app_bindings[0]);
    gl_object_bind(staging->app_bindings[1]);
    gl_DeleteBuffers(1, &staging->buffer);
}

bool buffer_read(GLuint buffer, size_t offset, size_t size, void *data) {
    assert(gl_guard_is_active());
    if (size == 0) {
        return true;
    }
    if (!gl_IsBuffer(buffer)) {
        return false;
    }
    if (!gl_has(GL_FEATURE_ES3) && !gl_has(GL_FEATURE_DESKTOP)) {
        return gl_buffer_shadow_read(buffer, offset, size, data);
    }
    if (gl_has(GL_FEATURE_ES31)) {
        gl_MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    }
    gl_guard_failed();
    /* Only as a last resort: after it, NVIDIA can draw from a buffer's old contents. */
    if (!gl_has(GL_FEATURE_ES3)) {
        struct gl_object previous = bind_buffer(work_target(), buffer);
        gl_GetBufferSubData(work_target(), (GLintptr)offset, (GLsizeiptr)size, data);
        gl_object_bind(previous);
        return !gl_guard_failed();
    }
    struct staging staging = staging_begin(buffer, size, NULL);
    gl_CopyBufferSubData(GL_COPY_WRITE_BUFFER, GL_COPY_READ_BUFFER, (GLintptr)offset, 0,
                         (GLsizeiptr)size);
    const void *mapped =
        gl_MapBufferRange(GL_COPY_READ_BUFFER, 0, (GLsizeiptr)size, GL_MAP_READ_BIT);
    if (mapped) {
        memcpy(data, mapped, size);
        gl_UnmapBuffer(GL_COPY_READ_BUFFER);
    }
    staging_end(&staging);
    return !gl_guard_failed() && mapped;
}

void buffer_write(GLuint buffer, size_t offset, size_t size, const void *data) {
    assert(gl_guard_is_active());
    if (buffer_status(buffer).is_immutable) {
        struct staging staging = staging_begin(buffer, size, data);
        gl_CopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, (GLintptr)offset,
                             (GLsizeiptr)size);
        staging_end(&staging);
    } else {
        struct gl_object previous = bind_buffer(work_target(), buffer);
        GL_FORWARD(BufferSubData)(work_target(), (GLintptr)offset, (GLsizeiptr)size, data);
        gl_object_bind(previous);
    }
}

void buffer_replace(GLuint buffer, size_t size, GLenum usage, const void *data) {
    assert(gl_guard_is_active());
    struct buffer_status now = buffer_status(buffer);
    if (now.size == size && (now.usage == usage || now.is_immutable)) {
        buffer_write(buffer, 0, size, data);
    } else if (!now.is_immutable) {
        struct gl_object previous = bind_buffer(work_target(), buffer);
        GL_FORWARD(BufferData)(work_target(), (GLsizeiptr)size, data, usage);
        gl_object_bind(previous);
    }
}

GLuint buffer_clone(GLuint buffer) {
    assert(gl_guard_is_active());
    const GLbitfield placement = GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT |
                                 GL_MAP_COHERENT_BIT | GL_CLIENT_STORAGE_BIT;
    struct buffer_status status = buffer_status(buffer);
    struct gl_object previous = bind_buffer(work_target(), buffer);
    GLbitfield flags = status.is_immutable ? bound_parameter(GL_BUFFER_STORAGE_FLAGS) : 0;
    struct gl_object clone = {GL_OBJECT_BUFFER, 0, work_target()};
    gl_guard_failed();
    gl_GenBuffers(1, &clone.name);
    gl_object_bind(clone);
    if (status.is_immutable) {
        /* ARB_buffer_storage has no suffix. */
        gl_BufferStorage_type *store =
            gl_current->features.is_es ? gl_BufferStorageEXT : gl_BufferStorage;
        store(clone.target, (GLsizeiptr)status.size, NULL,
              (flags & placement) | GL_DYNAMIC_STORAGE_BIT);
    } else {
        GL_FORWARD(BufferData)(clone.target, (GLsizeiptr)status.size, NULL, status.usage);
    }
    if (!status.is_mapped && gl_has(GL_FEATURE_ES3)) {
        struct gl_object source = bind_buffer(GL_COPY_READ_BUFFER, buffer);
        gl_CopyBufferSubData(GL_COPY_READ_BUFFER, clone.target, 0, 0, (GLsizeiptr)status.size);
        gl_object_bind(source);
    }
    gl_object_bind(previous);
    if (gl_guard_failed()) {
        gl_object_delete(clone);
        return 0;
    }
    return clone.name;
}

GLuint buffer_of_texture(GLuint texture) {
    assert(gl_guard_is_active());
    GLint buffer = 0;
    struct gl_object previous =
        gl_object_bind((struct gl_object){GL_OBJECT_TEXTURE, texture, GL_TEXTURE_BUFFER});
    gl_GetTexLevelParameteriv(GL_TEXTURE_BUFFER, 0, GL_TEXTURE_BUFFER_DATA_STORE_BINDING, &buffer);
    gl_object_bind(previous);
    return (GLuint)buffer;
}
