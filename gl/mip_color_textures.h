/* 2D textures with a colour for each mip level, kept in the app's context while they are used. */
#pragma once

#include "gl/driver.h"

/* Levels before `first_colored` look like level 0. Returns 0 if it would take too much memory. */
GLuint gl_mip_color_texture(GLsizei width, GLsizei height, GLint first_colored);

void gl_mip_color_textures_release(void);
