/*
 * Counting the primitives that primitive restart leaves. Reading indices back would stall the GPU,
 * so they are looked at as the app writes them.
 */
#pragma once

#include "gl/context.h"
#include "gl/draw.h"

/* The index that restarts a draw with indices of this type; negative for none. */
int64_t gl_restart_index(GLenum type);

typedef bool gl_buffer_reader(GLuint buffer, size_t offset, size_t size, void *data);

/*
 * What a draw makes under the current context's restart. `buffer` holds its indices, or is 0.
 * `read_back` fetches those that are not known, and is NULL where the caller must not stall.
 */
struct gl_draw_size gl_restart_measure(const struct gl_draw *draw, GLuint buffer,
                                       gl_buffer_reader *read_back);

/* Whether the last draw found that no index of this buffer restarts, and that still holds. */
static ALWAYS_INLINE bool gl_restart_leaves_whole(const struct gl_context *context, GLenum type,
                                                  GLuint buffer) {
    return type != GL_UNSIGNED_BYTE && buffer && buffer == context->restart.whole_buffer &&
           context->restart.whole_at == context->share_group->index_changes;
}

/* Called from gl/policy.txt, as the driver's state changes. */
void gl_restart_enable(GLenum capability, bool is_on);
void gl_restart_set_index(GLuint index);

/*
 * Called from inject/gl/notes.txt, for the app's own calls. `target` is GL_NONE where the call
 * names its buffer, and NULL `data` in a write means that vhud cannot see it.
 */
void gl_restart_note_storage(GLuint buffer, GLenum target, GLsizeiptr size, const void *data);
void gl_restart_note_write(GLuint buffer, GLintptr offset, GLsizeiptr size, const void *data);
void gl_restart_note_copy(GLuint from, GLintptr from_offset, GLuint to, GLintptr offset,
                          GLsizeiptr size);

/* A negative `size` means the whole buffer. The other two come before the driver's call. */
void gl_restart_note_map(GLuint buffer, GLintptr offset, GLsizeiptr size, GLbitfield access,
                         const void *mapping);
void gl_restart_note_flush(GLuint buffer, GLintptr offset, GLsizeiptr size);
void gl_restart_note_unmap(GLuint buffer);

/* A new buffer may take a deleted one's name. */
void gl_restart_note_delete(void);

/* The GPU may write to these from now on. `buffers` may be NULL. */
void gl_restart_note_gpu_write(GLuint buffer);
void gl_restart_note_gpu_writes(GLsizei count, const GLuint *buffers);

/* For gl/object_record.c. NULL is ignored. */
struct gl_indices;
void gl_restart_free_indices(struct gl_indices *indices);
