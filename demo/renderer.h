// Draws a scene in three passes: shadow map, offscreen colour, then post-processing to the window.
#pragma once

#include "demo/scene.h"
#include "demo/targets.h"

struct renderer {
    struct mesh meshes[MODEL_COUNT];
    struct program programs[PROGRAM_COUNT];
    GLuint textures[TEXTURE_COUNT];
    GLuint frame_uniforms;
    struct target shadow_map;
    struct target scene_target;
};

void renderer_create(struct renderer *renderer, unsigned fixes);
void renderer_destroy(const struct renderer *renderer);
void renderer_draw(struct renderer *renderer, const struct scene *scene, int width, int height);
