/* The bytes that pass between the app's memory and GL. A copy within GL is neither. */
#include "gl/formats.h"
#include "profiler/gl/usage/usage.h"

static int64_t bytes_of(GLsizei width, GLsizei height, GLsizei depth, GLenum format, GLenum type) {
    const GLsizei max_side = 1 << 16; /* GL refuses more, and the product stays in range */
    bool is_valid = MIN_OF(MIN_OF(width, height), depth) > 0 &&
                    MAX_OF(MAX_OF(width, height), depth) <= max_side;
    return is_valid ? (int64_t)width * height * depth * (int64_t)gl_pixel_bytes(format, type) : 0;
}

void usage_upload_texels(const void *data, int64_t bytes) {
    if (data && !usage_buffer_at(GL_PIXEL_UNPACK_BUFFER)) {
        tally_add_bytes(TALLY_UPLOADED_BYTES, bytes);
    }
}

void usage_upload_pixels(const void *pixels, GLsizei width, GLsizei height, GLsizei depth,
                         GLenum format, GLenum type) {
    usage_upload_texels(pixels, bytes_of(width, height, depth, format, type));
}

void usage_write_texture(enum gl_id call, GLuint name) {
    gl_object_memory_count_write(name);
    usage_note_write(call, GL_OBJECT_TEXTURE, name);
}

void usage_write_buffer(enum gl_id call, GLuint name, GLsizeiptr size) {
    tally_add_bytes(TALLY_UPLOADED_BYTES, name ? size : 0);
    usage_note_write(call, GL_OBJECT_BUFFER, name);
}

/* What goes through a persistent map cannot be seen, unless it is flushed. */
void usage_map(enum gl_id call, GLuint buffer, GLsizeiptr size, GLbitfield access) {
    usage_end_wait(call, false);
    if (!buffer || (access & GL_MAP_PERSISTENT_BIT)) {
        return;
    }
    tally_add_bytes(TALLY_READ_BYTES, access & GL_MAP_READ_BIT ? size : 0);
    if (!(access & GL_MAP_WRITE_BIT)) {
        return;
    }
    tally_add_bytes(TALLY_UPLOADED_BYTES, access & GL_MAP_FLUSH_EXPLICIT_BIT ? 0 : size);
    if (access & GL_MAP_INVALIDATE_BUFFER_BIT) {
        usage_note_new_storage(GL_OBJECT_BUFFER, buffer);
    } else if (!(access & GL_MAP_UNSYNCHRONIZED_BIT)) {
        usage_note_write(call, GL_OBJECT_BUFFER, buffer);
    }
}

void usage_map_whole(enum gl_id call, GLuint buffer, GLenum access) {
    usage_map(call, buffer, (GLsizeiptr)gl_object_memory_find(GL_OBJECT_BUFFER, buffer).bytes,
              (access != GL_WRITE_ONLY ? GL_MAP_READ_BIT : 0) |
                  (access != GL_READ_ONLY ? GL_MAP_WRITE_BIT : 0));
}

static void read_back(enum gl_id call, int64_t bytes) {
    bool reaches_app = !usage_buffer_at(GL_PIXEL_PACK_BUFFER);
    usage_end_wait(call, reaches_app);
    tally_add_bytes(TALLY_READ_BYTES, reaches_app ? bytes : 0);
}

void usage_read_pixels(enum gl_id call, GLsizei width, GLsizei height, GLenum format, GLenum type) {
    read_back(call, bytes_of(width, height, 1, format, type));
}

void usage_read_texture(enum gl_id call, GLuint name, GLint level, GLenum format, GLenum type) {
    struct gl_level image = gl_object_memory_find(GL_OBJECT_TEXTURE, name).image;
    while (image.level < level && gl_level_shrink(&image)) {
    }
    read_back(call, bytes_of(image.width, image.height, image.depth, format, type));
}
