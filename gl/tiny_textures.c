#include "gl/tiny_textures.h"

#include "gl/context.h"
#include "gl/own_objects.h"
#include "gl/unpack.h"

#include <string.h>

static const struct {
    GLenum target;
    GLsizei layers; /* 0 for targets that take 2D images */
} targets[GL_TINY_TEXTURE_COUNT] = {
    {GL_TEXTURE_2D},          {GL_TEXTURE_CUBE_MAP},          {GL_TEXTURE_3D, 1},
    {GL_TEXTURE_2D_ARRAY, 1}, {GL_TEXTURE_CUBE_MAP_ARRAY, 6}, {GL_TEXTURE_RECTANGLE},
};

enum {
    TEXELS_PER_LAYER = 4,
    MAX_LAYERS = 6,
};

/* Opaque, so that alpha tests pass, and in two greys, so that the texture mapping shows. */
static void upload_checkerboard(GLenum target, GLsizei layers, GLint level) {
    GLsizei side = 2 >> level;
    static const GLubyte greys[TEXELS_PER_LAYER] = {200, 120, 120, 200};
    GLubyte texels[TEXELS_PER_LAYER * MAX_LAYERS][4];
    for (size_t i = 0; i < (size_t)TEXELS_PER_LAYER * MAX_LAYERS; i++) {
        memset(texels[i], greys[i % TEXELS_PER_LAYER], 3);
        texels[i][3] = 255;
    }
    if (layers) {
        gl_TexImage3D_type *upload = GL_BY_FEATURE(TEXTURE_3D, TexImage3D);
        upload(target, level, GL_RGBA, side, side, layers, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    } else {
        bool is_cube = target == GL_TEXTURE_CUBE_MAP;
        for (GLenum face = 0; face < (is_cube ? 6 : 1); face++) {
            gl_TexImage2D(is_cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + face : target, level, GL_RGBA,
                          side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
        }
    }
}

static struct gl_held create(GLenum target, GLsizei layers) {
    struct gl_held texture = gl_own_hold(GL_HOLDER_EXPERIMENT_TEXTURES, GL_OBJECT_TEXTURE, target);
    if (!texture.object.name) {
        return texture;
    }
    struct gl_object app_texture = gl_object_bind(texture.object);
    struct gl_plain_unpack app_unpack = gl_unpack_begin_plain();
    upload_checkerboard(target, layers, 0);
    /* With mipmaps it stays complete under any sampler object of the app's. */
    if (target != GL_TEXTURE_RECTANGLE) {
        upload_checkerboard(target, layers, 1);
    }
    gl_TexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl_TexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    gl_unpack_end_plain(&app_unpack);
    gl_object_bind(app_texture);
    return texture;
}

GLuint gl_tiny_texture(GLenum target) {
    for (size_t i = 0; i < GL_TINY_TEXTURE_COUNT; i++) {
        if (targets[i].target == target) {
            struct gl_held *texture = &gl_current->tiny_textures[i];
            if (!gl_own_name(texture)) {
                *texture = create(target, targets[i].layers);
            }
            return texture->object.name;
        }
    }
    return 0;
}

void gl_tiny_textures_release(void) {
    for (size_t i = 0; gl_current && i < GL_TINY_TEXTURE_COUNT; i++) {
        gl_own_release(&gl_current->tiny_textures[i]);
    }
}
