/* Desktop GL can be asked what gl/track.h has to note for GLES, however a texture was made. */
#pragma once

#include "gl/track.h"

/* GL_NONE for a name that is no texture. */
GLenum gl_ask_texture_target(GLuint name);

/* Fills in an empty layout. */
void gl_ask_texture_layout(struct gl_object texture, struct gl_texture_layout *layout);
