/* The textures that the next draw or dispatch will sample, or use as images. */
#pragma once

#include "gl/object.h"
#include "gl/uniforms.h"

enum {
    MAX_SAMPLED_TEXTURES = 64,
    MAX_IMAGE_UNITS = 32,
};

struct gl_sampled {
    const struct gl_uniform_type *type;
    GLuint unit;
    struct gl_object texture;
};

/* Fills in up to MAX_SAMPLED_TEXTURES, and returns how many. Raises no error. */
size_t gl_sampled_textures(struct gl_sampled *sampled);

/* As that, for a program whose samplers are unknown: all that could be drawn to, with no types. */
size_t gl_bound_textures(struct gl_sampled *sampled);

struct gl_image_unit {
    GLuint unit;
    GLenum type; /* of the uniform, or GL_NONE */
    GLuint texture;
    GLint level;
    bool is_layered;
    GLint layer;
    GLenum access;
    GLenum format;
};

/*
 * Those that the program uses, or for 0 all that hold a texture. Fills in up to
 * MAX_IMAGE_UNITS, and returns how many. The context must have image units.
 */
size_t gl_image_units(GLuint program, struct gl_image_unit *units);
void gl_image_unit_bind(const struct gl_image_unit *unit);
