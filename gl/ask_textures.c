#include "gl/ask_textures.h"

#include "gl/context.h"
#include "gl/formats.h"
#include "gl/guard.h"

/* A texture can be bound only to its own target. */
GLenum gl_ask_texture_target(GLuint name) {
    struct gl_guard guard = gl_guard_begin();
    GLenum found = GL_NONE;
    const struct gl_binding_point *point = gl_binding_points;
    for (; !found && gl_IsTexture(name) && point->kind == GL_OBJECT_TEXTURE; point++) {
        struct gl_object previous =
            gl_object_bind((struct gl_object){GL_OBJECT_TEXTURE, name, point->target});
        found = gl_bound_name(GL_OBJECT_TEXTURE, point->target) == name ? point->target : GL_NONE;
        gl_object_bind(previous);
    }
    gl_guard_end(guard);
    return found;
}

static GLint level_integer(const struct gl_level *level, GLenum query) {
    GLint value = 0;
    gl_GetTexLevelParameteriv(level->target, level->level, query, &value);
    return value;
}

static void add_level(struct gl_texture_layout *layout, struct gl_level level) {
    level.width = level_integer(&level, GL_TEXTURE_WIDTH);
    struct gl_level *slot = level.width > 0 ? gl_layout_push(layout) : NULL;
    if (!slot) {
        return;
    }
    level.height = level_integer(&level, GL_TEXTURE_HEIGHT);
    level.depth = level_integer(&level, GL_TEXTURE_DEPTH);
    level.samples = level_integer(&level, GL_TEXTURE_SAMPLES);
    level.internal_format = (GLenum)level_integer(&level, GL_TEXTURE_INTERNAL_FORMAT);
    if (level_integer(&level, GL_TEXTURE_COMPRESSED)) {
        level.compressed_bytes = level_integer(&level, GL_TEXTURE_COMPRESSED_IMAGE_SIZE);
    }
    /* Any other colour format can be defined from bytes. */
    const struct gl_format *known = gl_format_find(level.internal_format);
    level.format = known ? known->format : GL_RGBA;
    level.type = known ? known->type : GL_UNSIGNED_BYTE;
    *slot = level;
}

void gl_ask_texture_layout(struct gl_object texture, struct gl_texture_layout *layout) {
    const GLint max_levels = 16;
    bool is_cube = texture.target == GL_TEXTURE_CUBE_MAP;
    if (texture.target == GL_TEXTURE_BUFFER) {
        return;
    }
    struct gl_guard guard = gl_guard_begin();
    struct gl_object previous = gl_object_bind(texture);
    GLint is_immutable = false;
    gl_GetTexParameteriv(texture.target, GL_TEXTURE_IMMUTABLE_FORMAT, &is_immutable);
    layout->is_immutable = is_immutable;
    for (GLenum face = 0; face < (is_cube ? 6 : 1); face++) {
        for (GLint level = 0; level < max_levels; level++) {
            add_level(layout,
                      (struct gl_level){
                          is_cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + face : texture.target, level});
        }
    }
    gl_object_bind(previous);
    gl_guard_end(guard);
}
