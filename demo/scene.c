#include "demo/scene.h"

#include "demo/island.h"
#include "demo/options.h"

#include <assert.h>

enum {
    HAZE_SHEETS = 18,
    STAR_COUNT = 220,
    CLOUD_COUNT = 16,
    MOUNTAIN_COUNT = 11,
    GULL_COUNT = 7,
};

// Every motion has a speed that is a multiple of 0.01, so time can wrap here without a jump. That
// keeps it small enough for a float.
static const double loop_seconds = 200 * M_PI;

static const struct vec3 origin = {0};
static const struct vec3 upright = {0};

struct object *scene_add(struct scene *scene, enum layer_id layer, enum model model,
                         struct vec3 position, struct vec3 turn, float scale) {
    assert(scene->object_count < SCENE_MAX_OBJECTS);
    struct object *object = &scene->objects[scene->object_count++];
    *object = (struct object){
        .layer = layer,
        .model = model,
        .placement = mat4_compose(position, turn, (struct vec3){scale, scale, scale}),
        .tint = {1, 1, 1, 1},
        .instances = 1,
    };
    return object;
}

struct object *scene_add_glow(struct scene *scene, struct vec3 position, float radius,
                              uint32_t color) {
    struct object *glow = scene_add(scene, LAYER_GLOWS, MODEL_QUAD, position, upright, radius);
    glow->tint = vec4_from_vec3(vec3_from_color(color), 0);
    return glow;
}

static void add_sky(struct scene *scene) {
    scene_add(scene, LAYER_SKY, MODEL_SKY, origin, upright, 1);
    scene_add(scene, LAYER_STARS, MODEL_QUAD, origin, upright, 1)->instances = STAR_COUNT;

    const struct vec4 toward = scene->camera.moon;
    const struct vec3 moon = vec3_scale((struct vec3){toward.x, toward.y, toward.z}, 800);
    scene_add(scene, LAYER_MOON, MODEL_QUAD, moon, upright, 44);
    scene_add_glow(scene, moon, 135, 0x907868)->layer = LAYER_HALO;
}

static void add_distance(struct scene *scene) {
    uint32_t state = 14;
    for (int i = 0; i < CLOUD_COUNT; i++) {
        const float angle = TAU * (i + noise_next(&state, 0, 0.6f)) / CLOUD_COUNT;
        const struct vec3 position = vec3_polar(angle, 190, noise_next(&state, 20, 42));
        scene_add(scene, LAYER_DISTANCE, MODEL_CLOUD, position, (struct vec3){0, angle, 0},
                  noise_next(&state, 3.5f, 6.5f));
    }
    for (int i = 0; i < MOUNTAIN_COUNT; i++) {
        const float angle = TAU * (i + noise_next(&state, 0, 0.7f)) / MOUNTAIN_COUNT;
        const struct vec3 position = vec3_polar(angle, noise_next(&state, 230, 330), -0.5f);
        scene_add(scene, LAYER_DISTANCE, MODEL_MOUNTAINS, position, (struct vec3){0, angle, 0},
                  noise_next(&state, 9, 19));
    }
}

static void add_gulls(struct scene *scene) {
    const float time = scene->camera.time;
    uint32_t state = 3;
    for (int i = 0; i < GULL_COUNT; i++) {
        const float angle = 0.2f * time + noise_next(&state, 0.6f, 2.2f);
        const float radius = noise_next(&state, 8, 13);
        const struct vec3 position = vec3_polar(angle, radius, noise_next(&state, 8, 12.5f));
        const float spread = 1.1f + 0.4f * sinf(5 * time + 2 * i);
        for (int side = -1; side <= 1; side += 2) {
            const struct vec3 turn = {side * spread, angle, 0};
            scene_add(scene, LAYER_GULLS, MODEL_WING, position, turn, 1);
        }
    }
}

// Drifts along with the camera, so that it never leaves the picture.
static void add_balloon(struct scene *scene, enum model envelope) {
    const float time = scene->camera.time;
    const float angle = camera_angle(time) - 1.9f + 0.2f * sinf(0.11f * time);
    const struct vec3 position = vec3_polar(angle, 9.5f, 13 + 0.5f * sinf(0.4f * time));
    const struct vec3 turn = {0, 0.1f * time, 0};
    const float scale = 1.75f;
    scene_add(scene, LAYER_BALLOON, envelope, position, turn, scale);
    scene_add(scene, LAYER_BALLOON_PROXY, MODEL_BALLOON_PROXY, position, turn, scale);
    scene_add(scene, LAYER_BASKET, MODEL_BASKET, position, turn, scale);
    scene_add_glow(scene, position, 1.2f, 0xc07830);
}

// Together the layers of haze add as much light as one would.
static void add_haze(struct scene *scene, int count) {
    struct object *haze = scene_add(scene, LAYER_HAZE, MODEL_HAZE, origin, upright, 1);
    haze->instances = count;
    haze->tint = vec4_from_vec3(vec3_from_color(0x301410), 1.0f / count);
}

void scene_compose(struct scene *scene, double seconds, float aspect, unsigned fixes) {
    scene->camera = camera_at(fmod(seconds, loop_seconds), aspect);
    scene->object_count = 0;
    island_populate(scene);
    scene_add(scene, LAYER_SEA, MODEL_QUAD, origin, upright, 1);
    add_sky(scene);
    add_distance(scene);
    add_gulls(scene);
    add_balloon(scene, fixes & BOTTLENECK_VERTEX ? MODEL_BALLOON : MODEL_BALLOON_DENSE);
    add_haze(scene, fixes & BOTTLENECK_RASTER ? 1 : HAZE_SHEETS);
}
