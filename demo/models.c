#include "demo/models.h"

#include "demo/shapes.h"
#include "demo/terrain.h"

enum {
    WHITE = 0xfff6ea,
    RED = 0xe2504c,
    SLATE = 0x44466a,
    WOOD = 0xb07e58,
    BARK = 0x70483c,
    STONE = 0xa898a8,
    LAMP = 0xffe49a,
    CLOUD = 0xffcec8,
    DISTANT = 0x5a5aa0,
};

static const struct shape_part pine[] = {
    {SHAPE_TOWER, 5, BARK, {0, -0.3f, 0}, {0.2f, 0.8f, 0.2f}},
    {SHAPE_CONE, 7, 0x2c7466, {0, 0.35f, 0}, {1.3f, 1.1f, 1.3f}},
    {SHAPE_CONE, 7, 0x35866a, {0, 0.9f, 0}, {1.0f, 1.0f, 1.0f}, {0, 0.4f, 0}},
    {SHAPE_CONE, 7, 0x489a6e, {0, 1.45f, 0}, {0.68f, 0.9f, 0.68f}},
};

static const struct shape_part maple[] = {
    {SHAPE_TOWER, 5, BARK, {0, -0.3f, 0}, {0.2f, 1.2f, 0.2f}},
    {SHAPE_LUMP, 8, 0xf7a541, {0, 0.6f, 0}, {1.25f, 1.3f, 1.25f}},
    {SHAPE_LUMP, 6, 0xee8440, {0.45f, 0.55f, 0.2f}, {0.75f, 0.7f, 0.75f}},
};

static const struct shape_part cherry[] = {
    {SHAPE_TOWER, 6, BARK, {0, -0.3f, 0}, {0.22f, 1.3f, 0.22f}},
    {SHAPE_LUMP, 10, 0xffa9bb, {0, 0.85f, 0}, {1.3f, 1.05f, 1.3f}},
    {SHAPE_LUMP, 8, 0xf78fb0, {0.5f, 0.65f, 0.1f}, {0.9f, 0.75f, 0.9f}},
    {SHAPE_LUMP, 8, 0xffc0c8, {-0.45f, 0.7f, -0.2f}, {0.9f, 0.7f, 0.9f}},
};

static const struct shape_part rock[] = {
    {SHAPE_LUMP, 5, STONE, {0, -0.35f, 0}, {1.2f, 0.9f, 1}},
};

static const struct shape_part boulders[] = {
    {SHAPE_LUMP, 8, STONE, {0, -0.7f, 0}, {1.3f, 2.1f, 1.2f}},
    {SHAPE_LUMP, 6, 0x94869c, {0.75f, -0.4f, 0.3f}, {1, 1.1f, 0.9f}},
    {SHAPE_LUMP, 6, STONE, {-0.6f, -0.3f, 0.5f}, {0.8f, 0.7f, 0.7f}},
};

static const struct shape_part cottage[] = {
    {SHAPE_BOX, 4, WHITE, {0, -0.8f, 0}, {1.7f, 1.8f, 1.2f}},
    {SHAPE_ROOF, 4, 0xd9604a, {0, 1, 0}, {2, 0.75f, 1.55f}},
    {SHAPE_BOX, 4, STONE, {0.5f, 1.2f, -0.15f}, {0.22f, 0.75f, 0.22f}},
    {SHAPE_BOX, 4, 0x3e6f96, {0, -0.1f, 0.6f}, {0.32f, 0.8f, 0.06f}},
    {SHAPE_BOX, 4, 0xffc857, {-0.52f, 0.4f, 0}, {0.28f, 0.34f, 1.24f}, .glow = 1},
    {SHAPE_BOX, 4, 0xffc857, {0.52f, 0.4f, 0}, {0.28f, 0.34f, 1.24f}, .glow = 1},
    {SHAPE_BOX, 4, 0xffc857, {0, 0.4f, 0}, {1.74f, 0.34f, 0.3f}, .glow = 1},
};

static const struct shape_part lighthouse[] = {
    {SHAPE_TOWER, 12, STONE, {0, -0.8f, 0}, {2.9f, 1.2f, 2.9f}},
    {SHAPE_TOWER, 20, WHITE, {0, 0.4f, 0}, {2.2f, 1.2f, 2.2f}},
    {SHAPE_TOWER, 20, RED, {0, 1.6f, 0}, {1.98f, 1.2f, 1.98f}},
    {SHAPE_TOWER, 20, WHITE, {0, 2.8f, 0}, {1.78f, 1.2f, 1.78f}},
    {SHAPE_TOWER, 20, RED, {0, 4, 0}, {1.6f, 1.1f, 1.6f}},
    {SHAPE_TOWER, 20, WHITE, {0, 5.1f, 0}, {1.44f, 0.7f, 1.44f}},
    {SHAPE_CYLINDER, 20, SLATE, {0, 5.8f, 0}, {2, 0.2f, 2}},
    {SHAPE_CYLINDER, 12, SLATE, {0, 6, 0}, {1.2f, 0.25f, 1.2f}},
    {SHAPE_CYLINDER, 12, LAMP, {0, 6.25f, 0}, {1, 0.75f, 1}, .glow = 1},
    {SHAPE_CONE, 20, RED, {0, 7, 0}, {1.6f, 0.8f, 1.6f}},
    {SHAPE_BALL, 8, SLATE, {0, 7.7f, 0}, {0.24f, 0.24f, 0.24f}},
    {SHAPE_BOX, 4, SLATE, {0, 0.4f, 1.04f}, {0.45f, 0.8f, 0.16f}},
    {SHAPE_BOX, 4, LAMP, {0, 3.2f, 0}, {0.22f, 0.4f, 1.76f}, .glow = 1},
};

static const struct shape_part windmill[] = {
    {SHAPE_TOWER, 16, STONE, {0, -0.7f, 0}, {1.8f, 1.2f, 1.8f}},
    {SHAPE_TOWER, 16, WHITE, {0, 0.5f, 0}, {1.55f, 1.1f, 1.55f}},
    {SHAPE_TOWER, 16, WHITE, {0, 1.6f, 0}, {1.4f, 1, 1.4f}},
    {SHAPE_CONE, 16, 0x4f6a9c, {0, 2.6f, 0}, {1.65f, 1.1f, 1.65f}},
    {SHAPE_CYLINDER, 24, WOOD, {0, 0.5f, 0}, {2.1f, 0.1f, 2.1f}},
    {SHAPE_CYLINDER, 8, BARK, {0, 2.7f, 0}, {0.22f, 1.15f, 0.22f}, {TAU / 4, 0, 0}},
};

static const struct shape_part windmill_sails[] = {
    {SHAPE_BOX, 4, BARK, {0, -1.9f, 0}, {0.08f, 3.8f, 0.08f}},
    {SHAPE_BOX, 4, WHITE, {0.25f, 0.45f, 0}, {0.42f, 1.4f, 0.03f}},
    {SHAPE_BOX, 4, WHITE, {-0.25f, -1.85f, 0}, {0.42f, 1.4f, 0.03f}},
};

static const struct shape_part pier[] = {
    {SHAPE_BOX, 4, WOOD, {0, 0.45f, 0}, {1.2f, 0.1f, 0.92f}},
    {SHAPE_TOWER, 6, BARK, {-0.6f, -0.2f, 0}, {0.16f, 1, 0.16f}},
    {SHAPE_TOWER, 6, BARK, {0.6f, -0.2f, 0}, {0.16f, 1, 0.16f}},
};

static const struct shape_part lantern[] = {
    {SHAPE_TOWER, 5, SLATE, {0, -0.2f, 0}, {0.08f, 1.2f, 0.08f}},
    {SHAPE_BALL, 6, LAMP, {0, 0.97f, 0}, {0.22f, 0.26f, 0.22f}, .glow = 1},
};

static const struct shape_part boat[] = {
    {SHAPE_BOWL, 24, RED, {0, -0.1f, 0}, {2.6f, 0.45f, 0.95f}},
    {SHAPE_CYLINDER, 24, WHITE, {0, 0.33f, 0}, {2.65f, 0.06f, 1}},
    {SHAPE_TOWER, 6, BARK, {0.15f, 0.3f, 0}, {0.07f, 2.7f, 0.07f}},
    {SHAPE_CONE, 4, WHITE, {-0.5f, 0.7f, 0}, {1.3f, 2.3f, 0.2f}, {0, 0, -0.26f}, 0.25f},
    {SHAPE_CONE, 4, 0xffd08a, {0.7f, 0.65f, 0}, {0.9f, 2, 0.16f}, {0, 0, 0.25f}, 0.25f},
};

static const struct shape_part cloud[] = {
    {SHAPE_BALL, 12, CLOUD, {-0.4f, -0.05f, 0}, {1.7f, 1.35f, 1.4f}, .glow = 0.85f},
    {SHAPE_BALL, 10, CLOUD, {0.65f, -0.05f, 0.1f}, {1.5f, 1, 1.2f}, .glow = 0.85f},
    {SHAPE_BALL, 10, CLOUD, {1.55f, -0.05f, 0}, {1.3f, 0.65f, 1}, .glow = 0.85f},
    {SHAPE_BALL, 10, CLOUD, {-1.35f, -0.05f, 0}, {1.3f, 0.75f, 1}, .glow = 0.85f},
    {SHAPE_BALL, 10, CLOUD, {0.3f, -0.12f, 0}, {4.6f, 0.45f, 1.4f}, .glow = 0.85f},
};

static const struct shape_part mountains[] = {
    {SHAPE_CONE, 6, DISTANT, {0, 0, 0}, {5, 1, 4}},
    {SHAPE_CONE, 5, DISTANT, {1.9f, 0, 0.4f}, {4, 0.6f, 3}},
    {SHAPE_CONE, 7, DISTANT, {-1.8f, 0, 0.5f}, {5, 0.5f, 3}},
};

static const struct shape_part wing[] = {
    {SHAPE_CONE, 4, WHITE, {0, 0, 0}, {0.26f, 0.55f, 0.1f}, .glow = 0.5f},
};

static const struct shape_part basket[] = {
    {SHAPE_BOWL, 8, WOOD, {0, -0.42f, 0}, {0.3f, 0.2f, 0.3f}},
    {SHAPE_BOX, 4, BARK, {0.1f, -0.24f, 0}, {0.02f, 0.3f, 0.02f}, {0, 0, -0.25f}},
    {SHAPE_BOX, 4, BARK, {-0.1f, -0.24f, 0}, {0.02f, 0.3f, 0.02f}, {0, 0, 0.25f}},
    {SHAPE_CONE, 5, LAMP, {0, -0.14f, 0}, {0.1f, 0.2f, 0.1f}, .glow = 1},
};

static const struct shape_part balloon_proxy[] = {
    {SHAPE_BALL, 10, WHITE, {0, 0.2f, 0}, {1.9f, 2.1f, 1.9f}},
};

// A model is a list of parts, the work of a function, or a grid.
static const struct recipe {
    const struct shape_part *parts;
    int part_count;
    void (*build)(struct mesh_builder *builder);
    int columns;
    int rows;
} recipes[MODEL_COUNT] = {
    [MODEL_TERRAIN] = {.build = terrain_build},
    [MODEL_PINE] = {pine, COUNT_OF(pine)},
    [MODEL_MAPLE] = {maple, COUNT_OF(maple)},
    [MODEL_CHERRY] = {cherry, COUNT_OF(cherry)},
    [MODEL_ROCK] = {rock, COUNT_OF(rock)},
    [MODEL_BOULDERS] = {boulders, COUNT_OF(boulders)},
    [MODEL_COTTAGE] = {cottage, COUNT_OF(cottage)},
    [MODEL_LIGHTHOUSE] = {lighthouse, COUNT_OF(lighthouse)},
    [MODEL_WINDMILL] = {windmill, COUNT_OF(windmill)},
    [MODEL_WINDMILL_SAILS] = {windmill_sails, COUNT_OF(windmill_sails)},
    [MODEL_PIER] = {pier, COUNT_OF(pier)},
    [MODEL_LANTERN] = {lantern, COUNT_OF(lantern)},
    [MODEL_BOAT] = {boat, COUNT_OF(boat)},
    [MODEL_CLOUD] = {cloud, COUNT_OF(cloud)},
    [MODEL_MOUNTAINS] = {mountains, COUNT_OF(mountains)},
    [MODEL_WING] = {wing, COUNT_OF(wing)},
    [MODEL_BASKET] = {basket, COUNT_OF(basket)},
    [MODEL_BALLOON_PROXY] = {balloon_proxy, COUNT_OF(balloon_proxy)},
    [MODEL_BALLOON] = {.columns = 36, .rows = 16},
    [MODEL_BALLOON_DENSE] = {.columns = 240, .rows = 128},
    [MODEL_SKY] = {.columns = 40, .rows = 24},
    [MODEL_BEAM] = {.columns = 8, .rows = 8},
    [MODEL_HAZE] = {.columns = 4, .rows = 3},
    [MODEL_QUAD] = {.columns = 1, .rows = 1},
};

static struct mesh model_create(const struct recipe *recipe) {
    if (recipe->columns) {
        return mesh_create_grid(recipe->columns, recipe->rows);
    }
    static struct mesh_builder builder;
    builder.vertex_count = 0;
    if (recipe->build) {
        recipe->build(&builder);
    }
    for (int i = 0; i < recipe->part_count; i++) {
        shape_build(&builder, &recipe->parts[i]);
    }
    return mesh_create(&builder);
}

void models_create(struct mesh meshes[MODEL_COUNT]) {
    for (int i = 0; i < MODEL_COUNT; i++) {
        meshes[i] = model_create(&recipes[i]);
    }
}

void models_destroy(const struct mesh meshes[MODEL_COUNT]) {
    for (int i = 0; i < MODEL_COUNT; i++) {
        mesh_destroy(&meshes[i]);
    }
}
