/* Changing, for one draw, how a texture is sampled or which is. */
#pragma once

#include "gl/samplers.h"

struct filtering {
    GLint minifying;
    GLint magnifying;
    GLfloat anisotropy; /* 0 to leave it */
};

bool textures_have_filtering(GLenum target);

/* Both act on the unit's sampler object if it has one, and else on the texture that is bound. */
struct filtering textures_filtering(const struct gl_sampled *sampled);
void textures_set_filtering(const struct gl_sampled *sampled, struct filtering filtering);

struct texture_swap {
    bool is_made;
    GLuint app_sampler;
};

/* Replaces a 2D colour texture with one that has a colour a level. See gl/mip_color_textures.h. */
struct texture_swap textures_swap_for_mip_colors(const struct gl_sampled *sampled,
                                                 GLint first_colored);
void textures_swap_back(const struct gl_sampled *sampled, struct texture_swap swap);
