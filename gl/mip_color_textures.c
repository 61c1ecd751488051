#include "gl/mip_color_textures.h"

#include "base/mip_colors.h"
#include "base/number.h"
#include "gl/context.h"
#include "gl/own_objects.h"
#include "gl/unpack.h"

#include <stdlib.h>

enum {
    MAX_TEXTURES = 128,
    MAX_TEXELS = 48 << 20, /* in their largest levels; 128 MiB in all */
};

struct gl_mip_color_textures {
    size_t count;
    size_t texels;
    struct mip_texture {
        GLsizei width;
        GLsizei height;
        GLint first_colored;
        struct gl_held held;
    } items[MAX_TEXTURES];
};

static GLushort texel_of(uint32_t rgb) {
    return (GLushort)((rgb >> 20 & 15) << 12 | (rgb >> 12 & 15) << 8 | (rgb >> 4 & 15) << 4 | 15);
}

static void upload_levels(const struct mip_texture *texture, GLushort *texels) {
    for (GLint level = 0; texture->width >> level || texture->height >> level; level++) {
        GLsizei width = MAX_OF(texture->width >> level, 1);
        GLsizei height = MAX_OF(texture->height >> level, 1);
        int color = level < texture->first_colored ? 0 : level;
        for (size_t i = 0; i < (size_t)width * (size_t)height; i++) {
            texels[i] = texel_of(mip_color(color));
        }
        gl_TexImage2D(GL_TEXTURE_2D, level, GL_RGBA, width, height, 0, GL_RGBA,
                      GL_UNSIGNED_SHORT_4_4_4_4, texels);
    }
}

static bool create(struct mip_texture *texture) {
    GLushort *texels = malloc((size_t)texture->width * (size_t)texture->height * sizeof *texels);
    if (texels) {
        texture->held =
            gl_own_hold(GL_HOLDER_EXPERIMENT_TEXTURES, GL_OBJECT_TEXTURE, GL_TEXTURE_2D);
    }
    if (!texture->held.object.name) {
        free(texels);
        return false;
    }
    struct gl_object app_texture = gl_object_bind(texture->held.object);
    struct gl_plain_unpack app_unpack = gl_unpack_begin_plain();
    upload_levels(texture, texels);
    gl_TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
    gl_TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    gl_unpack_end_plain(&app_unpack);
    gl_object_bind(app_texture);
    free(texels);
    return true;
}

/* GLES 2 may allow mipmaps only for sides that are powers of two. */
static GLsizei usable_side(GLsizei side) {
    if (!gl_current->features.is_es || gl_has(GL_FEATURE_ES3)) {
        return side;
    }
    GLsizei power = 1;
    while (power < side - side / 3) {
        power *= 2;
    }
    return power;
}

static void release_all(struct gl_mip_color_textures *cache) {
    for (size_t i = 0; i < cache->count; i++) {
        gl_own_release(&cache->items[i].held);
    }
    cache->count = 0;
    cache->texels = 0;
}

GLuint gl_mip_color_texture(GLsizei width, GLsizei height, GLint first_colored) {
    if (!gl_current->mip_color_textures) {
        gl_current->mip_color_textures = calloc(1, sizeof *gl_current->mip_color_textures);
    }
    struct gl_mip_color_textures *cache = gl_current->mip_color_textures;
    if (!cache || width <= 0 || height <= 0) {
        return 0;
    }
    /* A revocation takes them all, so it is enough to check the first. */
    if (gl_own_is_revoked(&cache->items[0].held)) {
        release_all(cache);
    }
    struct mip_texture wanted = {usable_side(width), usable_side(height), first_colored};
    for (const struct mip_texture *texture = cache->items; texture < cache->items + cache->count;
         texture++) {
        if (texture->width == wanted.width && texture->height == wanted.height &&
            texture->first_colored == first_colored) {
            return texture->held.object.name;
        }
    }
    uint64_t texels = cache->texels + (uint64_t)wanted.width * (uint64_t)wanted.height;
    if (cache->count == MAX_TEXTURES || texels > MAX_TEXELS || !create(&wanted)) {
        return 0;
    }
    cache->texels = (size_t)texels;
    cache->items[cache->count++] = wanted;
    return wanted.held.object.name;
}

void gl_mip_color_textures_release(void) {
    struct gl_mip_color_textures *cache = gl_current ? gl_current->mip_color_textures : NULL;
    if (!cache) {
        return;
    }
    release_all(cache);
    free(cache);
    gl_current->mip_color_textures = NULL;
}
