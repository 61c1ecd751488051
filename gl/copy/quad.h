/* Drawing a full-size quad in the app's context. */
#pragma once

#include "base/error.h"
#include "gl/program.h"
#include "gl/state/state.h"
#include "gl/track.h"

struct quad {
    state_set app_context;
    state_set app_arrays;
    GLuint program;
    GLuint buffer;
    struct gl_object vertex_array;
};

/*
 * Saves the whole context and readies it to cover the bound framebuffer. The recipe needs only its
 * fragment shader, which gets `varying vec2 position`, from 0 to 1; its sampler reads `texture`.
 * quad_end is due even when this fails.
 */
bool quad_begin(struct quad *quad, struct gl_program_recipe recipe, struct gl_object texture,
                const struct gl_level *size, struct error *error);
void quad_draw(void);
void quad_end(struct quad *quad);
