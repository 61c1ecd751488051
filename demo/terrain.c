#include "demo/terrain.h"

enum {
    RINGS = 20,
    FIRST_BEACH_RING = 17,
    SECTORS = 60,
    SAND = 0xf2d3a0,
    MEADOW = 0xa9c25c,
    GRASS = 0x62a55e,
};

static const struct hill {
    float x;
    float z;
    float radius;
    float height;
} hills[] = {
    {3.2f, -1.5f, 8.0f, 3.6f},
    {3.2f, -1.5f, 4.4f, 1.0f},
    {-6.0f, -2.5f, 6.0f, 2.2f},
};

// sea.frag draws its surf along the same curve.
static float shore_radius(float angle) {
    return 13 + 1.1f * sinf(3 * angle + 3.4f) + 0.6f * sinf(5 * angle);
}

struct vec3 terrain_point(float angle, float reach) {
    struct vec3 point = vec3_polar(angle, reach * shore_radius(angle), 0);
    float inland = 0.5f + 0.6f * noise_smooth(point.x * 0.45f, point.z * 0.45f, 64);
    for (int i = 0; i < COUNT_OF(hills); i++) {
        const float distance = hypotf(point.x - hills[i].x, point.z - hills[i].z);
        inland += hills[i].height * smoothstep(1, 0.25f, distance / hills[i].radius);
    }
    const float beach = fminf((1 - reach) * 3.5f, 0.5f);
    point.y = beach + inland * smoothstep(0.9f, 0.74f, reach);
    return point;
}

// Jittered, so that the facets do not line up.
static struct vec3 grid_point(int ring, int sector) {
    sector %= SECTORS;
    uint32_t state = ring * SECTORS + sector;
    const float angle = TAU * (sector + noise_next(&state, -0.3f, 0.3f)) / SECTORS;
    const float jitter = ring > 3 ? noise_next(&state, -0.25f, 0.25f) : 0;
    return terrain_point(angle, 1.04f * (ring + jitter) / RINGS);
}

static void add_facet(struct mesh_builder *builder, int ring, struct vec3 a, struct vec3 b,
                      struct vec3 c) {
    const struct vec3 center = vec3_scale(vec3_add(a, vec3_add(b, c)), 1 / 3.0f);
    const float lushness = noise_smooth(center.x * 0.3f, center.z * 0.3f, 32);
    struct vec3 color = vec3_add(vec3_scale(vec3_from_color(GRASS), lushness),
                                 vec3_scale(vec3_from_color(MEADOW), 1 - lushness));
    if (ring >= FIRST_BEACH_RING) {
        color = vec3_from_color(SAND);
    }
    mesh_builder_add(builder, a, b, c, vec4_from_vec3(color, 0));
}

void terrain_build(struct mesh_builder *builder) {
    for (int ring = 0; ring < RINGS; ring++) {
        for (int sector = 0; sector < SECTORS; sector++) {
            const struct vec3 inner = grid_point(ring, sector);
            const struct vec3 outer = grid_point(ring + 1, sector + 1);
            add_facet(builder, ring, inner, grid_point(ring + 1, sector), outer);
            add_facet(builder, ring, inner, outer, grid_point(ring, sector + 1));
        }
    }
}
