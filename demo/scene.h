// What to draw in one frame. Makes no GL calls.
#pragma once

#include "demo/camera.h"
#include "demo/layers.h"
#include "demo/models.h"

enum {
    SCENE_MAX_OBJECTS = 320
};

// One draw in each pass of its layer.
struct object {
    enum layer_id layer;
    enum model model;
    struct mat4 placement;
    struct vec4 tint;
    int instances;
};

struct scene {
    struct camera camera;
    struct object objects[SCENE_MAX_OBJECTS];
    int object_count;
};

// The result depends on the arguments alone.
void scene_compose(struct scene *scene, double seconds, float aspect, unsigned fixes);

// Adds one untinted instance, turned as by mat4_compose.
struct object *scene_add(struct scene *scene, enum layer_id layer, enum model model,
                         struct vec3 position, struct vec3 turn, float scale);
struct object *scene_add_glow(struct scene *scene, struct vec3 position, float radius,
                              uint32_t color);
