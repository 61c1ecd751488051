/*
 * A frame of assorted draws from TEST_SEED, with the bottleneck that TEST_PLANT names. The plant
 * grows until, by the clock, it takes 1.5 to 6 times what the rest does, or TEST_STRENGTH times, so
 * it suits any GPU. With TEST_DRAWS, the rest is that many equal draws, and the plant takes a
 * twentieth of their time.
 */
#include "tests/programs/support/scene.h"

#include <err.h>
#include <limits.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    BIG_SIDE = 4096,
    MESH_VERTICES = 300,
    MESH_ROUNDS = 12,
    SMALL_TEXTURES = 4,
};

#define GLSL "#version 300 es\nprecision highp float;\nuniform highp int rounds;\n"
#define VERTEX GLSL "in vec2 corner; uniform vec4 area; out vec2 place;\n"
#define FRAGMENT GLSL "in vec2 place; out vec4 color;\n"

static const char quad_vertex[] = VERTEX
    "void main() {\n"
    "    place = corner;\n"
    "    gl_Position = vec4((area.xy + corner * area.zw) * 2.0 - 1.0, 0.0, 1.0);\n"
    "}";

/* Skinning, as it were, of triangles too small to cover a pixel. */
static const char mesh_vertex[] = VERTEX
    "void main() {\n"
    "    place = vec2(gl_VertexID, gl_InstanceID);\n"
    "    for (int i = 0; i < rounds; i++) { place = sin(place.yx * 2.3 + place); }\n"
    "    gl_Position = vec4(area.xy + place * 0.0005, 0.0, 1.0);\n"
    "}";

static const char plain_fragment[] = FRAGMENT "void main() { color = vec4(0.2, 0.4, 0.8, 0.1); }";

static const char busy_fragment[] = FRAGMENT
    "void main() {\n"
    "    vec2 p = place;\n"
    "    for (int i = 0; i < rounds; i++) { p = sin(p.yx * 2.7 + p); }\n"
    "    color = vec4(p, 0.0, 1.0);\n"
    "}";

static const char scattering_fragment[] = FRAGMENT
    "uniform sampler2D texels;\n"
    "void main() {\n"
    "    color = vec4(0.0);\n"
    "    for (int i = 0; i < rounds; i++) {\n"
    "        color += texture(texels, place.yx * vec2(61.3, 47.9) + 0.137 * float(i));\n"
    "    }\n"
    "    color /= float(rounds);\n"
    "}";

static GLuint plain;
static GLuint mesh;
static GLuint busy;
static GLuint scattering;
static GLuint big_texture;
static GLuint small_textures[SMALL_TEXTURES];

static unsigned layout_seed;
static int equal_draws;
static int draw_count;
static int planted_draw;
static struct area planted_area;
static int amount;

static float random_between(unsigned *seed, float low, float high) {
    return low + (high - low) * (float)rand_r(seed) / (float)RAND_MAX;
}

static struct area random_area(unsigned *seed, float smallest, float largest) {
    float side = random_between(seed, smallest, largest);
    float x = random_between(seed, 0, 1 - side);
    return (struct area){x, random_between(seed, 0, 1 - side), side, side};
}

static void use(GLuint program, struct area area, int rounds) {
    glUseProgram(program);
    glUniform4f(glGetUniformLocation(program, "area"), area.x, area.y, area.width, area.height);
    glUniform1i(glGetUniformLocation(program, "rounds"), rounds);
}

static void draw_mesh(struct area area, int rounds, int copies) {
    use(mesh, area, rounds);
    glDrawArraysInstanced(GL_TRIANGLES, 0, MESH_VERTICES, copies);
}

static void draw_crowd(struct area area, int copies) {
    draw_mesh(area, MESH_ROUNDS, copies);
}

static void draw_busy(struct area area, int rounds) {
    use(busy, area, rounds);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

static void draw_scattering(struct area area, int taps) {
    glBindTexture(GL_TEXTURE_2D, big_texture);
    use(scattering, area, taps);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

static void draw_layers(struct area area, int layers) {
    glEnable(GL_BLEND);
    use(plain, area, 0);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, layers);
    glDisable(GL_BLEND);
}

static void compute(struct area area, int thousands) {
    volatile float sum = area.x;
    for (long i = 0; i < 1000L * thousands; i++) {
        sum = sum * 0.5F + 1;
    }
}

static void draw_specks(struct area area, int count) {
    for (int i = 0; i < count; i++) {
        paint_texture((struct area){area.x, area.y, 0.001F, 0.001F},
                      small_textures[i % SMALL_TEXTURES]);
    }
}

static double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void wait_for_turn(struct area area, int period_ms) {
    static double last_ms;
    (void)area;
    double wait_ms = last_ms + period_ms - now_ms();
    if (wait_ms > 0) {
        nanosleep(&(struct timespec){(time_t)(wait_ms / 1000), (long)(wait_ms * 1e6) % 1000000000},
                  NULL);
    }
    last_ms = now_ms();
}

static const struct plant {
    const char *name;
    void (*run)(struct area area, int amount);
} plants[] = {
    {"vertex", draw_crowd},     {"fragment", draw_busy}, {"texture", draw_scattering},
    {"raster", draw_layers},    {"cpu", compute},        {"driver", draw_specks},
    {"limiter", wait_for_turn},
};
static const struct plant *plant;

static void draw_filler(unsigned *seed) {
    struct area area =
        equal_draws ? random_area(seed, 0.01F, 0.01F) : random_area(seed, 0.03F, 0.25F);
    switch (equal_draws ? 0 : rand_r(seed) % 5) {
    case 0:
        paint_fill(area, (unsigned)rand_r(seed));
        break;
    case 1:
        paint_texture(area, small_textures[rand_r(seed) % SMALL_TEXTURES]);
        break;
    case 2:
        draw_mesh(area, MESH_ROUNDS, 1 + rand_r(seed) % 8);
        break;
    case 3:
        draw_busy(area, 1 + rand_r(seed) % 6);
        break;
    default:
        draw_layers(area, 1 + rand_r(seed) % 3);
    }
}

static void draw(int frame) {
    unsigned seed = layout_seed;
    paint_clear(0x202020 + frame % 2);
    for (int number = 1; number <= draw_count; number++) {
        if (number != planted_draw) {
            draw_filler(&seed);
        } else if (amount > 0) {
            plant->run(planted_area, amount);
        }
    }
    glFlush();
}

static void draw_plant(int frame) {
    (void)frame;
    plant->run(planted_area, amount);
}

/* The best of a few, after one that compiles the shaders. */
static double time_ms(void (*work)(int frame)) {
    double best_ms = 1e9;
    for (int i = 0; i < 4; i++) {
        double began_ms = now_ms();
        work(0);
        glFinish();
        double ms = now_ms() - began_ms;
        best_ms = i > 0 && ms < best_ms ? ms : best_ms;
    }
    return best_ms;
}

static GLuint make_noise_texture(unsigned *seed) {
    uint32_t *texels = malloc(sizeof *texels * BIG_SIDE * BIG_SIDE);
    for (size_t i = 0; i < (size_t)BIG_SIDE * BIG_SIDE; i++) {
        texels[i] = (uint32_t)rand_r(seed);
    }
    GLuint texture = paint_new_texture(1, 1, 0);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, BIG_SIDE, BIG_SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 texels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    free(texels);
    return texture;
}

static void make_objects(unsigned *seed) {
    plain = paint_program(quad_vertex, plain_fragment);
    mesh = paint_program(mesh_vertex, plain_fragment);
    busy = paint_program(quad_vertex, busy_fragment);
    scattering = paint_program(quad_vertex, scattering_fragment);
    big_texture = plant->run == draw_scattering ? make_noise_texture(seed) : 0;
    for (size_t i = 0; i < SMALL_TEXTURES; i++) {
        small_textures[i] = paint_new_texture(64, 64, (unsigned)rand_r(seed));
    }
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glViewport(0, 0, scene_width, scene_height);
}

static void set_up(void) {
    /* Else llvmpipe's calls cost mostly page faults, which come and go with the heap's layout. */
    mallopt(M_TRIM_THRESHOLD, INT_MAX);
    unsigned seed = (unsigned)scene_told_number("TEST_SEED", 0) * 2654435761U;
    for (size_t i = 0; i < COUNT_OF(plants); i++) {
        plant = scene_is_told("TEST_PLANT", plants[i].name) ? &plants[i] : plant;
    }
    if (!plant) {
        errx(1, "TEST_PLANT names no bottleneck");
    }
    equal_draws = scene_told_number("TEST_DRAWS", 0);
    draw_count = equal_draws ? equal_draws + 1 : 20 + rand_r(&seed) % 180;
    planted_draw = 1 + rand_r(&seed) % draw_count;
    planted_area = equal_draws ? random_area(&seed, 0.1F, 0.3F) : random_area(&seed, 0.3F, 0.7F);
    double strength = equal_draws ? 0.05 : random_between(&seed, 1.5F, 6);
    strength = getenv("TEST_STRENGTH") ? scene_told_number("TEST_STRENGTH", 0) : strength;
    layout_seed = (unsigned)rand_r(&seed);
    make_objects(&seed);

    double rest_ms = time_ms(draw);
    double plant_ms = 0;
    while (plant_ms < strength * rest_ms) {
        amount += 1 + amount / 4;
        plant_ms = time_ms(draw_plant);
    }
    printf("draw %d of %d: %.2f ms, the rest %.2f ms\n", planted_draw, draw_count, plant_ms,
           rest_ms);
}

const struct scene scene = {set_up, draw, .never_rests = true};
