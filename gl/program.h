/* Building vhud's own programs. */
#pragma once

#include "base/error.h"
#include "gl/features.h"

/* Compiles `parts`, which end with NULL, and attaches the shader to the program. */
bool gl_program_add_shader(GLuint program, GLenum stage, const char *const *parts,
                           struct error *error);
bool gl_program_link(GLuint program, struct error *error);

/* "vertex", "fragment" and so on. */
const char *gl_stage_name(GLenum stage);

/* In GLSL ES 1.00, written so that desktop GL takes it too. */
struct gl_program_recipe {
    const char *vertex;
    const char *fragment;
    const char *const *attributes; /* in the order of their locations, and then NULL */
    const char *extensions;        /* the fragment shader's directives, or NULL */
    bool needs_es3;                /* for a sampler type; every lookup is then `texture` */
};

/* Returns 0 on failure. */
GLuint gl_program_build(const struct gl_features *features, struct gl_program_recipe recipe,
                        struct error *error);
