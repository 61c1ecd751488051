/* Drawing a full-size quad in the app's context. Call inside a guard. */
#pragma once

#include "base/error.h"
#include "frame_debugger/state/state.h"

struct quad {
    state_set app_context;
    state_set app_arrays;
    GLuint program;
    GLuint buffer;
    struct gl_object vertex_array;
};

/*
 * Saves the whole context and readies it to cover the bound framebuffer. The fragment shader is in
 * GLSL ES 1.00 and gets `varying vec2 position`, from 0 to 1; its sampler reads `texture`.
 * quad_end is due even when this fails.
 */
bool quad_begin(struct quad *quad, const char *fragment, GLuint texture, GLsizei width,
                GLsizei height, struct error *error);
void quad_draw(void);
void quad_end(struct quad *quad);
