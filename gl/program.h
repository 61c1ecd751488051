/* Building vhud's own programs. */
#pragma once

#include "base/error.h"
#include "gl/features.h"

/* Compiles `preamble` followed by `source`, and attaches the shader to the program. */
bool gl_program_add_shader(GLuint program, GLenum stage, const char *preamble, const char *source,
                           struct error *error);
bool gl_program_link(GLuint program, struct error *error);

/*
 * A program from sources in GLSL ES 1.00, written so that desktop GL takes them too.
 * `attributes` ends with NULL and gives their locations. Returns 0 on failure.
 */
GLuint gl_program_build(const struct gl_features *features, const char *vertex,
                        const char *fragment, const char *const *attributes, struct error *error);
