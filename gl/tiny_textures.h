/* The 2x2 textures that vhud keeps in the app's context while it needs them. */
#pragma once

#include "gl/driver.h"

/* Made on first use; 0 for a target that has none. */
GLuint gl_tiny_texture(GLenum target);

/* Deletes them all. */
void gl_tiny_textures_release(void);
