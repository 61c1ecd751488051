#include "demo/textures.h"

#include "demo/algebra.h"
#include "demo/debug.h"
#include "demo/options.h"

#include <err.h>
#include <stdlib.h>

enum {
    PAINT_SIZE = 256,
    OVERSIZED_MOON_SIZE = 4096,
    CRATER_COUNT = 36,
};

static float clouded(float u, float v, int cells) {
    float sum = 0;
    for (int octave = 0; octave < 3; octave++) {
        const int period = cells << octave;
        sum += noise_smooth(u * period, v * period, period) * (4 >> octave) / 7;
    }
    return sum;
}

static float paint_grass(float u, float v) {
    return lerp(0.84f, 1, clouded(u, v, 16));
}

static float paint_stone(float u, float v) {
    return lerp(0.88f, 1, clouded(u, v, 8));
}

static float paint_planks(float u, float v) {
    const float seam = smoothstep(0, 0.25f, fabsf(sinf(v * TAU * 8)));
    return lerp(0.8f, lerp(0.92f, 1, noise_smooth(u * 16, v * 64, 16)), seam);
}

static float paint_glow(float u, float v) {
    const float radius = 2 * hypotf(u - 0.5f, v - 0.5f);
    return smoothstep(1, 0.2f, radius) / (1 + 14 * radius * radius);
}

static float paint_moon(float u, float v) {
    float brightness = lerp(0.62f, 1, smoothstep(0.3f, 0.62f, clouded(u, v, 4)));
    uint32_t state = 11;
    for (int i = 0; i < CRATER_COUNT; i++) {
        const float x = u - noise_next(&state, 0, 1);
        const float y = v - noise_next(&state, 0, 1);
        const float radius = noise_next(&state, 0.015f, 0.06f);
        if (x * x + y * y < radius * radius) {
            brightness *= lerp(0.84f, 1, smoothstep(0.6f, 1, hypotf(x, y) / radius));
        }
    }
    return brightness;
}

static const struct painting {
    const char *label;
    // The brightness, from 0 to 1, at a point of the unit square.
    float (*paint)(float u, float v);
} paintings[TEXTURE_COUNT] = {
    [TEXTURE_GRASS] = {"Grass", paint_grass},      [TEXTURE_STONE] = {"Stone", paint_stone},
    [TEXTURE_PLANKS] = {"Planks", paint_planks},   [TEXTURE_GLOW] = {"Glow", paint_glow},
    [TEXTURE_MOON] = {"Moon surface", paint_moon},
};

GLuint texture_create(const char *label, GLenum format, int levels, int width, int height) {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    debug_label(GL_TEXTURE, texture, label);
    glTexStorage2D(GL_TEXTURE_2D, levels, format, width, height);
    return texture;
}

void texture_set_filters(GLenum minification, GLenum magnification) {
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, minification);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, magnification);
}

void texture_clamp(void) {
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

// Fills the bound texture with the painting in grey, enlarged to `size`. Alpha holds white noise.
static void painting_upload(const struct painting *painting, int size) {
    uint8_t(*texels)[4] = calloc((size_t)size * size, sizeof *texels);
    if (!texels) {
        err(EXIT_FAILURE, "cannot paint the texture '%s'", painting->label);
    }
    const int zoom = size / PAINT_SIZE;
    uint8_t row[PAINT_SIZE] = {0};
    for (int y = 0; y < size; y++) {
        for (int x = 0; y % zoom == 0 && x < PAINT_SIZE; x++) {
            row[x] = lroundf(255 * painting->paint((x + 0.5f) / PAINT_SIZE, (y + 0.5f) / size));
        }
        for (int x = 0; x < size; x++) {
            uint8_t *texel = texels[y * size + x];
            texel[0] = row[x / zoom];
            texel[1] = texel[0];
            texel[2] = texel[0];
            texel[3] = noise_hash(y * size + x);
        }
    }
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size, size, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    free(texels);
}

static GLuint painting_create_mipmapped(const struct painting *painting) {
    const int levels = 1 + log2f(PAINT_SIZE);
    GLuint texture = texture_create(painting->label, GL_RGBA8, levels, PAINT_SIZE, PAINT_SIZE);
    painting_upload(painting, PAINT_SIZE);
    glGenerateMipmap(GL_TEXTURE_2D);
    texture_set_filters(GL_LINEAR_MIPMAP_NEAREST, GL_LINEAR);
    return texture;
}

// The texture bottleneck: too large for any cache, and without mipmaps.
static GLuint painting_create_oversized(const struct painting *painting) {
    GLint limit = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
    const int size = limit < OVERSIZED_MOON_SIZE ? limit : OVERSIZED_MOON_SIZE;
    GLuint texture = texture_create(painting->label, GL_RGBA8, 1, size, size);
    painting_upload(painting, size);
    texture_set_filters(GL_NEAREST, GL_NEAREST);
    return texture;
}

void textures_create(GLuint textures[TEXTURE_COUNT], unsigned fixes) {
    textures[TEXTURE_NONE] = 0;
    for (int i = TEXTURE_NONE + 1; i < TEXTURE_COUNT; i++) {
        const bool is_oversized = i == TEXTURE_MOON && !(fixes & BOTTLENECK_TEXTURE);
        textures[i] = is_oversized ? painting_create_oversized(&paintings[i])
                                   : painting_create_mipmapped(&paintings[i]);
    }
}

void textures_destroy(const GLuint textures[TEXTURE_COUNT]) {
    glDeleteTextures(TEXTURE_COUNT, textures);
}
