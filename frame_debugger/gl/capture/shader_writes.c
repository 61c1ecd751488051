/* Saving what shaders can write to, as soon as it is bound for that. */
#include "base/app_memory.h"
#include "frame_debugger/gl/capture/state.h"
#include "gl/context.h"
#include "gl/copy/buffer.h"

void capture_write_by_shader(GLuint buffer) {
    if (!current_capture || !buffer || !gl_IsBuffer(buffer)) {
        return;
    }
    struct frame_object *entry = capture_save_object((struct gl_object){GL_OBJECT_BUFFER, buffer});
    if (entry) {
        entry->is_rendered = true;
    }
}

/* An older context may have these by an extension. */
static void write_storage(GLuint buffer) {
    struct gl_object object = {GL_OBJECT_BUFFER, buffer};
    struct frame_object *entry = buffer ? capture_object(object) : NULL;
    if (entry) {
        entry->has_untracked_binding |= !gl_has(GL_FEATURE_ES31);
        capture_write_by_shader(buffer);
    }
}

void capture_before_indexed_bind(GLenum target) {
    if (target == GL_TRANSFORM_FEEDBACK_BUFFER) {
        capture_change_bound(GL_OBJECT_FEEDBACK, GL_NONE);
    }
}

/* A multiple bind can fail in part, or before it has read its list. */
void capture_bind_indexed_buffers(GLenum target, GLsizei count, const GLuint *buffers) {
    if (!current_capture || count <= 0 || target == GL_UNIFORM_BUFFER ||
        target == GL_TRANSFORM_FEEDBACK_BUFFER) {
        return;
    }
    size_t readable = app_memory_readable_bytes(buffers, (size_t)count * sizeof *buffers);
    for (size_t i = 0; i < readable / sizeof *buffers; i++) {
        write_storage(buffers[i]);
    }
}

static void write_buffer_texture(struct gl_object texture) {
    GLuint buffer = buffer_of_texture(texture.name);
    struct frame_object *entry = capture_object(texture);
    if (entry) {
        entry->is_rendered = true;
    }
    if (buffer && !gl_IsBuffer(buffer)) {
        capture_abandon("it binds texture %u for image stores, and has deleted its buffer",
                        texture.name);
    }
    write_storage(buffer);
}

static void write_image_unit(GLuint unit) {
    GLuint name = (GLuint)gl_get_indexed_integer(GL_IMAGE_BINDING_NAME, unit);
    if (!name || gl_get_indexed_integer(GL_IMAGE_BINDING_ACCESS, unit) == GL_READ_ONLY) {
        return;
    }
    struct gl_object texture = {GL_OBJECT_TEXTURE, name, gl_texture_target_of(name)};
    if (texture.target == GL_TEXTURE_BUFFER) {
        write_buffer_texture(texture);
        return;
    }
    const struct frame_object *entry = texture.target ? capture_save_object(texture) : NULL;
    if (!entry || entry->before.lacks_a_color_copy) {
        capture_abandon("it binds texture %u for image stores, and vhud cannot save it", name);
    }
}

/* The units are asked, since they know which binds the driver took. */
void capture_bind_images(GLuint first_unit, GLsizei count) {
    if (!current_capture) {
        return;
    }
    struct gl_guard guard = gl_guard_begin();
    int64_t units = gl_get_integer(GL_MAX_IMAGE_UNITS);
    for (int64_t i = 0; current_capture && i < count && first_unit + i < units; i++) {
        write_image_unit((GLuint)(first_unit + i));
    }
    gl_guard_end(guard);
}

void capture_texture_buffer(GLuint texture, GLuint buffer) {
    struct gl_object object = {GL_OBJECT_TEXTURE, texture, GL_TEXTURE_BUFFER};
    const struct frame_object *entry =
        current_capture
            ? frame_find_object(current_capture->frame, current_capture->binding, object)
            : NULL;
    if (entry && entry->is_rendered) {
        write_storage(buffer);
    }
}

static void write_storage_bindings(GLenum query, GLenum limit) {
    for (GLint i = gl_get_integer(limit); i-- > 0;) {
        write_storage((GLuint)gl_get_indexed_integer(query, (GLuint)i));
    }
}

void capture_save_writable_bindings(void) {
    if (gl_has(GL_FEATURE_SHADER_STORES)) {
        write_storage_bindings(GL_SHADER_STORAGE_BUFFER_BINDING,
                               GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS);
        write_storage_bindings(GL_ATOMIC_COUNTER_BUFFER_BINDING,
                               GL_MAX_ATOMIC_COUNTER_BUFFER_BINDINGS);
        capture_bind_images(0, INT32_MAX);
    }
}
