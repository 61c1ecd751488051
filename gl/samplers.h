/* The textures that the next draw will sample. */
#pragma once

#include "gl/object.h"
#include "gl/uniforms.h"

enum {
    GL_MOST_SAMPLED = 64
};

struct gl_sampled {
    const struct gl_uniform_type *type;
    GLuint unit;
    struct gl_object texture;
};

/* Fills in up to GL_MOST_SAMPLED, and returns how many. Raises no error. */
size_t gl_sampled_textures(struct gl_sampled *sampled);

/* As that, for a program whose samplers are unknown: all that could be drawn to, with no types. */
size_t gl_bound_textures(struct gl_sampled *sampled);
