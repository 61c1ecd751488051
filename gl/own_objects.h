/*
 * vhud's textures, buffers, renderbuffers and framebuffers in the app's context. Most drivers give
 * a deleted name out again, and the app's names are then what they would have been. Others count
 * up for ever: there vhud uses the same few names again, so the app's are higher by that many.
 */
#pragma once

#include "gl/object.h"

/* It may be an empty object that vhud used before. Neither raises a GL error. */
struct gl_object gl_own_create(enum gl_object_kind kind, GLenum target);
void gl_own_delete(struct gl_object object);

/*
 * A texture that stays past the app's call. If the app uses its name in any context, all such
 * textures are deleted, and the generation changes. The name is 0 without memory.
 */
GLuint gl_own_hold_texture(GLenum target);
void gl_own_release_texture(GLuint name, GLenum target);
unsigned gl_own_generation(void);

/* Before the app uses these names, which it need not have generated. */
void gl_own_yield_textures(GLsizei count, const GLuint *names);

struct gl_own_names;
void gl_own_forget(struct gl_own_names *own);
