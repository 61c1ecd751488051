/* Drawing a full-size quad in the app's context. */
#pragma once

#include "base/error.h"
#include "gl/program.h"
#include "gl/state/state.h"
#include "gl/track.h"

struct quad {
    state_set app_context;
    state_set app_arrays;
    struct gl_object app_bindings[3];
    GLuint program;
    struct gl_object buffer;
};

/*
 * Saves the whole context and readies it to cover the bound framebuffer. The recipe needs only its
 * fragment shader, which gets `varying vec2 position`, from 0 to 1; its sampler reads `texture`.
 * quad_end is due even when this fails.
 */
bool quad_begin(struct quad *quad, struct gl_program_recipe recipe, struct gl_object texture,
                const struct gl_level *size, struct error *error);

/*
 * The same with no texture, and quick enough for a running app. The caller may change only the
 * blending, the viewport and the scissor. The recipe may have a vertex shader, which gets
 * `attribute vec2 corner` from the buffer that is left bound.
 */
bool quad_begin_plain(struct quad *quad, struct gl_program_recipe recipe,
                      const struct gl_level *size, struct error *error);

void quad_draw(void);
void quad_end(struct quad *quad);

/* Between frames: deletes what the quads keep in the current context. */
void quad_release(void);
