// Offscreen framebuffers.
#pragma once

#include <GLES3/gl3.h>

struct target {
    GLuint framebuffer;
    // What later passes sample.
    GLuint texture;
    GLuint depth_buffer;
    int width;
    int height;
};

struct target target_create_shadow_map(void);
struct target target_create_scene(int width, int height);
// Accepts a zeroed target.
void target_destroy(const struct target *target);

// Also sets the viewport.
void target_bind(const struct target *target);
