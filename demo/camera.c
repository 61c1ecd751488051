#include "demo/camera.h"

static const float orbit_speed = 0.04f;
static const float orbit_radius = 47;
static const float orbit_height = 11.5f;
// Moves the island right of centre, in clip-space units.
static const float lens_shift = 0.29f;
static const float shadow_reach = 19;

float camera_angle(float time) {
    return time * orbit_speed;
}

struct camera camera_at(float time, float aspect) {
    const float angle = camera_angle(time);
    const struct vec3 eye = vec3_polar(angle, orbit_radius, orbit_height);
    const struct vec3 sun = vec3_normalize(vec3_polar(angle - 1.15f, 1, 0.52f));
    const struct vec3 moon = vec3_normalize(vec3_polar(angle + TAU / 2 - 0.235f, 1, 0.115f));

    // A narrow window zooms out, to keep the whole island in view.
    const float zoom = 3.15f * fminf(1, aspect / 1.6f);
    struct mat4 projection = mat4_perspective(zoom, aspect, 5, 2000);
    projection.m[2][0] = -lens_shift;
    const struct mat4 view = mat4_look_at(eye, (struct vec3){0, 7.6f, 0});

    const struct vec3 center = {0, 3, 0};
    const struct mat4 sun_view = mat4_look_at(vec3_add(center, vec3_scale(sun, 40)), center);
    return (struct camera){
        .view_projection = mat4_multiply(projection, view),
        .shadow_projection = mat4_multiply(mat4_orthographic(shadow_reach, 80), sun_view),
        .eye = vec4_from_vec3(eye, 1),
        .right = vec4_from_vec3(vec3_polar(angle + TAU / 4, 1, 0), 0),
        .sun = vec4_from_vec3(sun, 0),
        .moon = vec4_from_vec3(moon, 0),
        .time = time,
    };
}
