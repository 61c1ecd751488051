// Comes before every shader, so both stages agree on precision. Colours are in display space.
precision highp float;
precision highp int;

// Laid out as struct camera.
layout(std140) uniform Frame {
    mat4 u_view_projection;
    mat4 u_shadow_projection;
    vec4 u_eye;
    vec4 u_right;
    vec4 u_sun;
    vec4 u_moon;
    float u_time;
};

uniform mat4 u_model;
uniform vec4 u_tint;

const float TAU = 6.2831853;

// 0 at `from` and 1 at `to`, in either order, which smoothstep does not allow.
float ramp(float from, float to, float value) {
    return smoothstep(0.0, 1.0, (value - from) / (to - from));
}

vec3 horizon_color(vec3 direction) {
    float sunward = clamp(0.3 - dot(direction, u_right.xyz), 0.0, 1.0);
    return mix(vec3(0.96, 0.64, 0.64), vec3(1.0, 0.72, 0.52), sunward);
}

vec3 sky_color(vec3 direction) {
    float height = max(direction.y, 0.0);
    vec3 color = mix(horizon_color(direction), vec3(0.62, 0.44, 0.68), ramp(-0.02, 0.15, height));
    return mix(color, vec3(0.15, 0.19, 0.44), ramp(0.04, 0.32, height));
}

vec3 ambient_light(vec3 normal) {
    return mix(vec3(0.42, 0.34, 0.50), vec3(0.46, 0.50, 0.72), 0.5 + 0.5 * normal.y);
}

vec3 sun_light(vec3 normal) {
    return vec3(0.80, 0.58, 0.26) * sqrt(max(dot(normal, u_sun.xyz), 0.0));
}

float fog_amount(float range) {
    float depth = max(range - 35.0, 0.0);
    return depth / (depth + 240.0);
}
