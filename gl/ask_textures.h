/* Desktop GL can be asked what gl/track.h has to note for GLES, however a texture was made. */
#pragma once

#include "gl/track.h"

/* GL_NONE for a name that is no texture. */
GLenum gl_ask_texture_target(GLuint name);

/* Fills in an empty layout. */
void gl_ask_texture_layout(struct gl_object texture, struct gl_texture_layout *layout);

/*
 * A driver may name an EGLImage's format only as GL_RGBA or the like, whatever its precision. This
 * replaces such a name in the level of a 2D texture or a renderbuffer, if it can.
 */
void gl_ask_sized_format(struct gl_object image, struct gl_level *level);
