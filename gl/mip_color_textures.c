#include "gl/mip_color_textures.h"

#include "base/mip_colors.h"
#include "base/number.h"
#include "gl/context.h"
#include "gl/own_objects.h"
#include "gl/unpack.h"

#include <stdlib.h>

enum {
    MAX_CHARTS = 128,
    MAX_TEXELS = 48 << 20, /* in their largest levels; 128 MiB in all */
};

struct gl_mip_color_textures {
    unsigned generation;
    size_t count;
    size_t texels;
    struct chart {
        GLsizei width;
        GLsizei height;
        GLint first_colored;
        GLuint name;
    } items[MAX_CHARTS];
};

static GLushort texel_of(uint32_t rgb) {
    return (GLushort)((rgb >> 20 & 15) << 12 | (rgb >> 12 & 15) << 8 | (rgb >> 4 & 15) << 4 | 15);
}

static void upload_levels(const struct chart *chart, GLushort *texels) {
    for (GLint level = 0; chart->width >> level || chart->height >> level; level++) {
        GLsizei width = MAX_OF(chart->width >> level, 1);
        GLsizei height = MAX_OF(chart->height >> level, 1);
        int color = level < chart->first_colored ? 0 : level;
        for (size_t i = 0; i < (size_t)width * (size_t)height; i++) {
            texels[i] = texel_of(mip_color(color));
        }
        gl_TexImage2D(GL_TEXTURE_2D, level, GL_RGBA, width, height, 0, GL_RGBA,
                      GL_UNSIGNED_SHORT_4_4_4_4, texels);
    }
}

static bool create(struct chart *chart) {
    GLushort *texels = malloc((size_t)chart->width * (size_t)chart->height * sizeof *texels);
    chart->name = texels ? gl_own_hold_texture(GL_TEXTURE_2D) : 0;
    if (!chart->name) {
        free(texels);
        return false;
    }
    struct gl_object app_texture =
        gl_object_bind((struct gl_object){GL_OBJECT_TEXTURE, chart->name, GL_TEXTURE_2D});
    struct gl_plain_unpack app_unpack = gl_unpack_begin_plain();
    upload_levels(chart, texels);
    gl_TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
    gl_TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    gl_unpack_end_plain(&app_unpack);
    gl_object_bind(app_texture);
    free(texels);
    return true;
}

/* GLES 2 may have mipmaps for no other sizes. */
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

static void forget_evicted(struct gl_mip_color_textures *charts) {
    if (charts->generation != gl_own_generation()) {
        charts->generation = gl_own_generation();
        charts->count = 0;
        charts->texels = 0;
    }
}

GLuint gl_mip_color_texture(GLsizei width, GLsizei height, GLint first_colored) {
    if (!gl_current->mip_color_textures) {
        gl_current->mip_color_textures = calloc(1, sizeof *gl_current->mip_color_textures);
    }
    struct gl_mip_color_textures *charts = gl_current->mip_color_textures;
    if (!charts || width <= 0 || height <= 0) {
        return 0;
    }
    forget_evicted(charts);
    struct chart wanted = {usable_side(width), usable_side(height), first_colored};
    for (const struct chart *chart = charts->items; chart < charts->items + charts->count;
         chart++) {
        if (chart->width == wanted.width && chart->height == wanted.height &&
            chart->first_colored == first_colored) {
            return chart->name;
        }
    }
    uint64_t texels = charts->texels + (uint64_t)wanted.width * (uint64_t)wanted.height;
    if (charts->count == MAX_CHARTS || texels > MAX_TEXELS || !create(&wanted)) {
        return 0;
    }
    charts->texels = (size_t)texels;
    charts->items[charts->count++] = wanted;
    return wanted.name;
}

void gl_mip_color_textures_release(void) {
    struct gl_mip_color_textures *charts = gl_current ? gl_current->mip_color_textures : NULL;
    if (!charts) {
        return;
    }
    forget_evicted(charts);
    for (size_t i = 0; i < charts->count; i++) {
        gl_own_release_texture(charts->items[i].name, GL_TEXTURE_2D);
    }
    free(charts);
    gl_current->mip_color_textures = NULL;
}
