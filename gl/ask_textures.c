#include "gl/ask_textures.h"

#include "gl/context.h"
#include "gl/formats.h"
#include "gl/guard.h"
#include "gl/own_objects.h"

#include <string.h>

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

enum {
    TRAIT_COUNT = 6
};

static GLenum format_with_traits(const GLint *traits) {
    static const struct {
        GLenum format;
        GLint traits[TRAIT_COUNT];
    } formats[] = {
        {GL_R8, {8, 0, 0, 0, GL_UNSIGNED_NORMALIZED, GL_LINEAR}},
        {GL_R16, {16, 0, 0, 0, GL_UNSIGNED_NORMALIZED, GL_LINEAR}},
        {GL_RG8, {8, 8, 0, 0, GL_UNSIGNED_NORMALIZED, GL_LINEAR}},
        {GL_RG16, {16, 16, 0, 0, GL_UNSIGNED_NORMALIZED, GL_LINEAR}},
        {GL_RGB565, {5, 6, 5, 0, GL_UNSIGNED_NORMALIZED, GL_LINEAR}},
        {GL_RGB8, {8, 8, 8, 0, GL_UNSIGNED_NORMALIZED, GL_LINEAR}},
        {GL_RGBA4, {4, 4, 4, 4, GL_UNSIGNED_NORMALIZED, GL_LINEAR}},
        {GL_RGB5_A1, {5, 5, 5, 1, GL_UNSIGNED_NORMALIZED, GL_LINEAR}},
        {GL_RGBA8, {8, 8, 8, 8, GL_UNSIGNED_NORMALIZED, GL_LINEAR}},
        {GL_SRGB8_ALPHA8, {8, 8, 8, 0, GL_UNSIGNED_NORMALIZED, GL_SRGB}},
        {GL_SRGB8_ALPHA8, {8, 8, 8, 8, GL_UNSIGNED_NORMALIZED, GL_SRGB}},
        {GL_RGB10_A2, {10, 10, 10, 0, GL_UNSIGNED_NORMALIZED, GL_LINEAR}},
        {GL_RGB10_A2, {10, 10, 10, 2, GL_UNSIGNED_NORMALIZED, GL_LINEAR}},
        {GL_RGBA16, {16, 16, 16, 0, GL_UNSIGNED_NORMALIZED, GL_LINEAR}},
        {GL_RGBA16, {16, 16, 16, 16, GL_UNSIGNED_NORMALIZED, GL_LINEAR}},
        {GL_R16F, {16, 0, 0, 0, GL_FLOAT, GL_LINEAR}},
        {GL_RG16F, {16, 16, 0, 0, GL_FLOAT, GL_LINEAR}},
        {GL_R11F_G11F_B10F, {11, 11, 10, 0, GL_FLOAT, GL_LINEAR}},
        {GL_RGBA16F, {16, 16, 16, 0, GL_FLOAT, GL_LINEAR}},
        {GL_RGBA16F, {16, 16, 16, 16, GL_FLOAT, GL_LINEAR}},
        {GL_R32F, {32, 0, 0, 0, GL_FLOAT, GL_LINEAR}},
        {GL_RG32F, {32, 32, 0, 0, GL_FLOAT, GL_LINEAR}},
        {GL_RGBA32F, {32, 32, 32, 32, GL_FLOAT, GL_LINEAR}},
    };
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (memcmp(formats[i].traits, traits, sizeof formats[i].traits) == 0) {
            return formats[i].format;
        }
    }
    return GL_NONE;
}

/* Only an attachment can be asked for its encoding. */
static void ask_traits(struct gl_object image, GLint level, GLint *traits) {
    static const GLenum queries[TRAIT_COUNT] = {
        GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE,       GL_FRAMEBUFFER_ATTACHMENT_GREEN_SIZE,
        GL_FRAMEBUFFER_ATTACHMENT_BLUE_SIZE,      GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE,
        GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE, GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING,
    };
    const GLenum binding = GL_READ_FRAMEBUFFER;
    struct gl_object framebuffer = gl_own_create(GL_OBJECT_FRAMEBUFFER, binding);
    if (!framebuffer.name) {
        return;
    }
    struct gl_object previous = gl_object_bind(framebuffer);
    if (image.kind == GL_OBJECT_RENDERBUFFER) {
        gl_FramebufferRenderbuffer(binding, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, image.name);
    } else {
        gl_FramebufferTexture2D(binding, GL_COLOR_ATTACHMENT0, image.target, image.name, level);
    }
    for (size_t i = 0; i < TRAIT_COUNT; i++) {
        gl_GetFramebufferAttachmentParameteriv(binding, GL_COLOR_ATTACHMENT0, queries[i],
                                               &traits[i]);
    }
    gl_object_bind(previous);
    gl_own_delete(framebuffer);
}

void gl_ask_sized_format(struct gl_object image, struct gl_level *level) {
    const struct gl_format *named = gl_format_find(level->internal_format);
    bool is_unsized = named && named->format == named->internal_format &&
                      gl_format_aspects(named->format) == GL_COLOR_BUFFER_BIT;
    if (!is_unsized || !gl_has(GL_FEATURE_ES3)) {
        return;
    }
    GLint traits[TRAIT_COUNT] = {0};
    struct gl_guard guard = gl_guard_begin();
    ask_traits(image, level->level, traits);
    gl_guard_end(guard);
    const struct gl_format *sized = gl_format_find(format_with_traits(traits));
    if (sized) {
        level->internal_format = sized->internal_format;
        level->format = sized->format;
        level->type = sized->type;
    }
}
