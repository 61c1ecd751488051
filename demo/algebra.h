// Vectors, matrices and repeatable noise. Y is up and angles are in radians.
#pragma once

#include <math.h>
#include <stdint.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define TAU 6.2831853f

struct vec3 {
    float x;
    float y;
    float z;
};

struct vec4 {
    float x;
    float y;
    float z;
    float w;
};

// Indexed by column, then row, as in GLSL.
struct mat4 {
    float m[4][4];
};

float lerp(float from, float to, float amount);
float smoothstep(float from, float to, float value);

struct vec3 vec3_add(struct vec3 a, struct vec3 b);
struct vec3 vec3_subtract(struct vec3 a, struct vec3 b);
struct vec3 vec3_scale(struct vec3 v, float factor);
struct vec3 vec3_cross(struct vec3 a, struct vec3 b);
struct vec3 vec3_normalize(struct vec3 v);
float vec3_dot(struct vec3 a, struct vec3 b);
// Angle 0 is on +Z, and a quarter turn on +X.
struct vec3 vec3_polar(float angle, float radius, float height);
// From 0xRRGGBB.
struct vec3 vec3_from_color(uint32_t color);
struct vec4 vec4_from_vec3(struct vec3 v, float w);

struct mat4 mat4_multiply(struct mat4 a, struct mat4 b);
struct vec3 mat4_apply(struct mat4 matrix, struct vec3 point);
// Scales, turns about X, Z and Y in that order, then moves.
struct mat4 mat4_compose(struct vec3 position, struct vec3 turn, struct vec3 scale);
struct mat4 mat4_look_at(struct vec3 eye, struct vec3 target);
// `zoom` is the cotangent of half the vertical field of view.
struct mat4 mat4_perspective(float zoom, float aspect, float near, float far);
struct mat4 mat4_orthographic(float half_size, float far);

uint32_t noise_hash(uint32_t seed);
// Advances `state` and returns a number from `low` up to `high`.
float noise_next(uint32_t *state, float low, float high);
// Smooth value noise from 0 to 1 that repeats every `period` cells.
float noise_smooth(float x, float y, int period);
