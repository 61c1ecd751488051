/* 2D textures with a colour for each mip level, kept in the app's context while they are used. */
#pragma once

#include "gl/driver.h"

enum {
    GL_MIP_COLOR_COUNT = 6 /* the last is that of all smaller levels too */
};

/* 0xRRGGBB. Each is held exactly by 4 bits a channel, and they get lighter in turn. */
extern const uint32_t gl_mip_color_texture_colors[GL_MIP_COLOR_COUNT];

/* Levels before `first_colored` look like level 0. Returns 0 where it would take too much memory.
 */
GLuint gl_mip_color_texture(GLsizei width, GLsizei height, GLint first_colored);

void gl_mip_color_textures_release(void);
