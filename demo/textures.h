// The painted textures.
#pragma once

#include <GLES3/gl3.h>

enum texture {
    TEXTURE_NONE,
    TEXTURE_GRASS,
    TEXTURE_STONE,
    TEXTURE_PLANKS,
    TEXTURE_GLOW,
    TEXTURE_MOON,
    TEXTURE_COUNT,
};

void textures_create(GLuint textures[TEXTURE_COUNT], unsigned fixes);
void textures_destroy(const GLuint textures[TEXTURE_COUNT]);

// A new labelled texture with undefined contents, left bound.
GLuint texture_create(const char *label, GLenum format, int levels, int width, int height);
// Both act on the bound texture.
void texture_set_filters(GLenum minification, GLenum magnification);
void texture_clamp(void);
