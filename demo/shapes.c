#include "demo/shapes.h"

#include <stdbool.h>

// A shape is a stack of rings, from the bottom up.
struct ring {
    float width;
    float height;
    float depth;
};

struct profile {
    // 0 stands for a sphere, whose ring count follows its sides.
    int ring_count;
    struct ring rings[4];
    bool is_square;
    float roughness;
};

static const struct profile profiles[] = {
    [SHAPE_BOX] = {4, {{0, 0, 0}, {1, 0, 1}, {1, 1, 1}, {0, 1, 0}}, .is_square = true},
    [SHAPE_ROOF] = {3, {{0, 0, 0}, {1, 0, 1}, {0.85f, 1, 0}}, .is_square = true},
    [SHAPE_CYLINDER] = {4, {{0, 0, 0}, {1, 0, 1}, {1, 1, 1}, {0, 1, 0}}},
    [SHAPE_TOWER] = {3, {{1, 0, 1}, {0.9f, 1, 0.9f}, {0, 1, 0}}},
    [SHAPE_CONE] = {3, {{0, 0, 0}, {1, 0, 1}, {0, 1, 0}}},
    [SHAPE_BOWL] = {3, {{0.7f, 0, 0.5f}, {1, 1, 1}, {0, 0.9f, 0}}},
    [SHAPE_BALL] = {0},
    [SHAPE_LUMP] = {.roughness = 0.18f},
};

struct lathe {
    const struct profile *profile;
    int sides;
    int ring_count;
    struct mat4 placement;
    uint32_t seed;
};

static struct vec3 lathe_point(const struct lathe *lathe, int ring_index, int side) {
    const struct profile *profile = lathe->profile;
    const float latitude = TAU / 2 * ring_index / (lathe->ring_count - 1);
    const struct ring ring =
        profile->ring_count
            ? profile->rings[ring_index]
            : (struct ring){sinf(latitude), 0.5f - 0.5f * cosf(latitude), sinf(latitude)};
    side %= lathe->sides;
    uint32_t state = lathe->seed + ring_index * 64 + side;
    const float bump = noise_next(&state, -1, 1) * profile->roughness;
    const float radius = (profile->is_square ? sqrtf(0.5f) : 0.5f) * (1 + bump);
    const float angle = TAU * (side + (profile->is_square ? 0.5f : 0)) / lathe->sides;
    struct vec3 point = vec3_polar(angle, radius, ring.height + 0.4f * bump * ring.width);
    point.x *= ring.width;
    point.z *= ring.depth;
    return mat4_apply(lathe->placement, point);
}

void shape_build(struct mesh_builder *builder, const struct shape_part *part) {
    const struct profile *profile = &profiles[part->shape];
    const struct lathe lathe = {
        .profile = profile,
        .sides = profile->is_square ? 4 : part->sides,
        .ring_count = profile->ring_count ? profile->ring_count : part->sides / 2 + 2,
        .placement = mat4_compose(part->position, part->turn, part->size),
        .seed = noise_hash(builder->vertex_count + part->color),
    };
    const struct vec4 color = vec4_from_vec3(vec3_from_color(part->color), part->glow);
    for (int ring = 0; ring + 1 < lathe.ring_count; ring++) {
        for (int side = 0; side < lathe.sides; side++) {
            const struct vec3 first = lathe_point(&lathe, ring, side);
            const struct vec3 opposite = lathe_point(&lathe, ring + 1, side + 1);
            mesh_builder_add(builder, first, lathe_point(&lathe, ring, side + 1), opposite, color);
            mesh_builder_add(builder, first, opposite, lathe_point(&lathe, ring + 1, side), color);
        }
    }
}
