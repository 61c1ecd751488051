/* The renderer's shaders and the vertex layouts that they read from the bound buffer. */
#pragma once

#include "gl/features.h"
#include "render/draw_list.h"

struct quad_vertex {
    float position[2];
    float texel[2];
};

struct programs {
    struct gl_features features;
    GLuint list;
    GLint list_bounds;
    GLint list_texel_size;
    GLuint copies[2][2]; /* see programs_choose_copy; built when first chosen */
};

bool programs_build(struct programs *programs, const struct gl_features *features,
                    struct error *error);

/* `bounds` is the part of the surface that the viewport stands for. */
void programs_use_for_list(const struct programs *programs, struct rect bounds, int atlas_side);

/* Sets the layout of struct quad_vertex. A copy must then be chosen. */
void programs_use_for_quads(void);

/* `decodes` undoes the sRGB encoding that the surface is about to apply. */
void programs_choose_copy(struct programs *programs, bool decodes, bool is_opaque);

/* A new texture, bound, that a copy shows texel for pixel. */
GLuint programs_create_texture(void);

/* Fills `viewport` with the bound texture. The corners are written to the bound buffer. */
void programs_draw_texture(struct programs *programs, struct rect viewport);
