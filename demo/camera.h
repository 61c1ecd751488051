// The orbiting camera. The sun and the moon turn with it, so every angle is lit alike.
#pragma once

#include "demo/algebra.h"

// Laid out as the Frame block of common.glsl.
struct camera {
    struct mat4 view_projection;
    struct mat4 shadow_projection;
    struct vec4 eye;
    struct vec4 right;
    struct vec4 sun;
    struct vec4 moon;
    float time;
    float padding[3];
};

struct camera camera_at(float time, float aspect);

// The direction from the island to the camera, as an angle for vec3_polar.
float camera_angle(float time);
