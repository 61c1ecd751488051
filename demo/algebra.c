#include "demo/algebra.h"

float lerp(float from, float to, float amount) {
    return from + (to - from) * amount;
}

float smoothstep(float from, float to, float value) {
    const float t = fminf(fmaxf((value - from) / (to - from), 0), 1);
    return t * t * (3 - 2 * t);
}

struct vec3 vec3_add(struct vec3 a, struct vec3 b) {
    return (struct vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

struct vec3 vec3_subtract(struct vec3 a, struct vec3 b) {
    return vec3_add(a, vec3_scale(b, -1));
}

struct vec3 vec3_scale(struct vec3 v, float factor) {
    return (struct vec3){v.x * factor, v.y * factor, v.z * factor};
}

struct vec3 vec3_cross(struct vec3 a, struct vec3 b) {
    return (struct vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

struct vec3 vec3_normalize(struct vec3 v) {
    return vec3_scale(v, 1 / sqrtf(vec3_dot(v, v)));
}

float vec3_dot(struct vec3 a, struct vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

struct vec3 vec3_polar(float angle, float radius, float height) {
    return (struct vec3){sinf(angle) * radius, height, cosf(angle) * radius};
}

struct vec3 vec3_from_color(uint32_t color) {
    return vec3_scale((struct vec3){color >> 16, (color >> 8) & 0xff, color & 0xff}, 1 / 255.0f);
}

struct vec4 vec4_from_vec3(struct vec3 v, float w) {
    return (struct vec4){v.x, v.y, v.z, w};
}

struct mat4 mat4_multiply(struct mat4 a, struct mat4 b) {
    struct mat4 product = {0};
    for (int column = 0; column < 4; column++) {
        for (int row = 0; row < 4; row++) {
            for (int i = 0; i < 4; i++) {
                product.m[column][row] += a.m[i][row] * b.m[column][i];
            }
        }
    }
    return product;
}

struct vec3 mat4_apply(struct mat4 matrix, struct vec3 point) {
    float result[3];
    for (int row = 0; row < 3; row++) {
        const struct vec3 weights = {matrix.m[0][row], matrix.m[1][row], matrix.m[2][row]};
        result[row] = vec3_dot(weights, point) + matrix.m[3][row];
    }
    return (struct vec3){result[0], result[1], result[2]};
}

static struct mat4 mat4_diagonal(float x, float y, float z) {
    return (struct mat4){{{x, 0, 0, 0}, {0, y, 0, 0}, {0, 0, z, 0}, {0, 0, 0, 1}}};
}

// Turns axis `from` towards axis `to`.
static struct mat4 mat4_rotation(int from, int to, float angle) {
    struct mat4 rotation = mat4_diagonal(1, 1, 1);
    rotation.m[from][from] = cosf(angle);
    rotation.m[from][to] = sinf(angle);
    rotation.m[to][from] = -sinf(angle);
    rotation.m[to][to] = cosf(angle);
    return rotation;
}

struct mat4 mat4_compose(struct vec3 position, struct vec3 turn, struct vec3 scale) {
    struct mat4 matrix = mat4_diagonal(scale.x, scale.y, scale.z);
    matrix = mat4_multiply(mat4_rotation(1, 2, turn.x), matrix);
    matrix = mat4_multiply(mat4_rotation(0, 1, turn.z), matrix);
    matrix = mat4_multiply(mat4_rotation(2, 0, turn.y), matrix);
    matrix.m[3][0] = position.x;
    matrix.m[3][1] = position.y;
    matrix.m[3][2] = position.z;
    return matrix;
}

struct mat4 mat4_look_at(struct vec3 eye, struct vec3 target) {
    const struct vec3 back = vec3_normalize(vec3_subtract(eye, target));
    const struct vec3 right = vec3_normalize(vec3_cross((struct vec3){0, 1, 0}, back));
    const struct vec3 up = vec3_cross(back, right);
    return (struct mat4){{
        {right.x, up.x, back.x, 0},
        {right.y, up.y, back.y, 0},
        {right.z, up.z, back.z, 0},
        {-vec3_dot(right, eye), -vec3_dot(up, eye), -vec3_dot(back, eye), 1},
    }};
}

struct mat4 mat4_perspective(float zoom, float aspect, float near, float far) {
    struct mat4 matrix = mat4_diagonal(zoom / aspect, zoom, (far + near) / (near - far));
    matrix.m[2][3] = -1;
    matrix.m[3][2] = 2 * far * near / (near - far);
    matrix.m[3][3] = 0;
    return matrix;
}

struct mat4 mat4_orthographic(float half_size, float far) {
    struct mat4 matrix = mat4_diagonal(1 / half_size, 1 / half_size, -2 / far);
    matrix.m[3][2] = -1;
    return matrix;
}

uint32_t noise_hash(uint32_t seed) {
    seed = (seed ^ (seed >> 16)) * 0x7feb352dU;
    seed = (seed ^ (seed >> 15)) * 0x846ca68bU;
    return seed ^ (seed >> 16);
}

float noise_next(uint32_t *state, float low, float high) {
    *state = noise_hash(*state + 0x9e3779b9U);
    return lerp(low, high, (*state >> 8) * 0x1p-24f);
}

static float noise_at_cell(int x, int y, int period) {
    uint32_t state = (uint32_t)x % period + (uint32_t)y % period * 7919;
    return noise_next(&state, 0, 1);
}

float noise_smooth(float x, float y, int period) {
    const int left = floorf(x);
    const int top = floorf(y);
    float rows[2];
    for (int i = 0; i < 2; i++) {
        rows[i] = lerp(noise_at_cell(left, top + i, period),
                       noise_at_cell(left + 1, top + i, period), smoothstep(0, 1, x - left));
    }
    return lerp(rows[0], rows[1], smoothstep(0, 1, y - top));
}
