#include "demo/island.h"

#include "demo/terrain.h"

#include <stdbool.h>

enum {
    PIER_SECTIONS = 5,
    BOAT_COUNT = 4,
    LANTERN_LIGHT = 0xe08c38,
};

// A place for terrain_point.
struct site {
    float angle;
    float reach;
};

static const struct site lighthouse_site = {2.0f, 0.27f};
static const struct site windmill_site = {-1.9f, 0.5f};
static const struct site cottage_sites[] = {
    {-0.75f, 0.66f}, {-0.38f, 0.70f}, {0.12f, 0.68f}, {0.52f, 0.66f}, {-0.62f, 0.36f},
    {0.10f, 0.38f},  {-1.25f, 0.68f}, {2.9f, 0.68f},  {3.45f, 0.66f}, {1.75f, 0.7f},
};
static const float pier_angle = -0.16f;

static const struct scatter {
    enum layer_id layer;
    enum model model;
    int count;
    float min_reach;
    float max_reach;
    float min_scale;
    float max_scale;
} scatters[] = {
    {LAYER_TREES, MODEL_CHERRY, 9, 0.3f, 0.8f, 0.8f, 1.15f},
    {LAYER_TREES, MODEL_MAPLE, 14, 0.3f, 0.8f, 0.7f, 1.1f},
    {LAYER_TREES, MODEL_PINE, 44, 0.2f, 0.82f, 0.65f, 1.25f},
    {LAYER_ROCKS, MODEL_ROCK, 24, 0.86f, 1.04f, 0.4f, 1},
    {LAYER_ROCKS, MODEL_BOULDERS, 8, 0.96f, 1.06f, 0.6f, 1.3f},
};

// How far trees and rocks keep from each model. Moving things have none, or trees would jump about.
static const float clearances[MODEL_COUNT] = {
    [MODEL_LIGHTHOUSE] = 2.9f, [MODEL_WINDMILL] = 2.7f, [MODEL_COTTAGE] = 1.9f,
    [MODEL_PIER] = 2,          [MODEL_LANTERN] = 0.8f,  [MODEL_PINE] = 0.8f,
    [MODEL_MAPLE] = 1,         [MODEL_CHERRY] = 1.2f,
};

static struct vec3 site_point(struct site site) {
    return terrain_point(site.angle, site.reach);
}

static struct vec3 raised(struct vec3 point, float height) {
    return vec3_add(point, (struct vec3){0, height, 0});
}

static struct vec3 facing(float angle) {
    return (struct vec3){0, angle, 0};
}

static void add_lighthouse(struct scene *scene) {
    const struct vec3 base = site_point(lighthouse_site);
    const struct vec3 lamp = raised(base, 6.62f);
    scene_add(scene, LAYER_LIGHTHOUSE, MODEL_LIGHTHOUSE, base, facing(0), 1);
    scene_add_glow(scene, lamp, 3.6f, 0xc08c50);
    for (int i = 0; i < 2; i++) {
        const float angle = 0.35f * scene->camera.time + 1.3f + i * TAU / 2;
        scene_add(scene, LAYER_BEAMS, MODEL_BEAM, lamp, facing(angle), 1);
    }
}

static void add_lantern(struct scene *scene, enum layer_id layer, struct vec3 position) {
    scene_add(scene, layer, MODEL_LANTERN, position, facing(0), 1);
    scene_add_glow(scene, raised(position, 1.1f), 1.1f, LANTERN_LIGHT);
}

static void add_village(struct scene *scene) {
    uint32_t state = 2;
    for (int i = 0; i < COUNT_OF(cottage_sites); i++) {
        const struct site site = cottage_sites[i];
        const struct vec3 turn = facing(site.angle + noise_next(&state, -0.5f, 0.5f));
        scene_add(scene, LAYER_VILLAGE, MODEL_COTTAGE, raised(site_point(site), 0.1f), turn,
                  noise_next(&state, 0.9f, 1.15f));
        add_lantern(scene, LAYER_VILLAGE, terrain_point(site.angle + 0.16f, site.reach + 0.11f));
    }

    const float wind = -0.3f;
    const struct vec3 mill = site_point(windmill_site);
    const struct vec3 hub = vec3_add(mill, vec3_polar(wind, 1.3f, 3.24f));
    scene_add(scene, LAYER_VILLAGE, MODEL_WINDMILL, mill, facing(wind), 1.2f);
    for (int i = 0; i < 2; i++) {
        const struct vec3 turn = {0, wind, 0.6f * scene->camera.time + 0.5f + i * TAU / 4};
        scene_add(scene, LAYER_VILLAGE, MODEL_WINDMILL_SAILS, hub, turn, 1.2f);
    }
}

static void add_harbor(struct scene *scene) {
    struct vec3 section = terrain_point(pier_angle, 0.9f);
    section.y = 0;
    for (int i = 0; i < PIER_SECTIONS; i++) {
        section = vec3_add(section, vec3_polar(pier_angle, 0.95f, 0));
        scene_add(scene, LAYER_HARBOR, MODEL_PIER, section, facing(pier_angle), 1);
    }
    add_lantern(scene, LAYER_HARBOR, vec3_add(section, (struct vec3){0.45f, 0.6f, 0}));

    const float time = scene->camera.time;
    for (int i = 0; i < BOAT_COUNT; i++) {
        const float angle = 0.42f + TAU * i / BOAT_COUNT + 0.02f * time;
        const struct vec3 position =
            vec3_polar(angle, 17.5f + i % 2 * 1.5f, 0.05f * sinf(time + i));
        const struct vec3 turn = {0.08f * sinf(0.9f * time + i), angle, 0};
        scene_add(scene, LAYER_HARBOR, MODEL_BOAT, position, turn, 1);
    }
}

static bool is_spot_free(const struct scene *scene, struct vec3 spot) {
    for (int i = 0; i < scene->object_count; i++) {
        const struct object *object = &scene->objects[i];
        const float clearance = clearances[object->model];
        const float x = object->placement.m[3][0] - spot.x;
        const float z = object->placement.m[3][2] - spot.z;
        if (x * x + z * z < clearance * clearance) {
            return false;
        }
    }
    return true;
}

static void add_scatter(struct scene *scene, const struct scatter *scatter, uint32_t state) {
    for (int placed = 0; placed < scatter->count;) {
        const float angle = noise_next(&state, 0, TAU);
        const struct vec3 spot =
            terrain_point(angle, noise_next(&state, scatter->min_reach, scatter->max_reach));
        if (!is_spot_free(scene, spot)) {
            continue;
        }
        const float scale = noise_next(&state, scatter->min_scale, scatter->max_scale);
        struct object *object =
            scene_add(scene, scatter->layer, scatter->model, spot, facing(7 * angle), scale);
        object->tint.x = noise_next(&state, 0.88f, 1.12f);
        object->tint.y = noise_next(&state, 0.92f, 1.08f);
        placed++;
    }
}

void island_populate(struct scene *scene) {
    scene_add(scene, LAYER_TERRAIN, MODEL_TERRAIN, (struct vec3){0}, facing(0), 1);
    add_lighthouse(scene);
    add_village(scene);
    add_harbor(scene);
    for (int i = 0; i < COUNT_OF(scatters); i++) {
        add_scatter(scene, &scatters[i], 40 + i);
    }
}
