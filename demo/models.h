// Every mesh in the scene.
#pragma once

#include "demo/mesh.h"

enum model {
    MODEL_TERRAIN,
    MODEL_PINE,
    MODEL_MAPLE,
    MODEL_CHERRY,
    MODEL_ROCK,
    MODEL_BOULDERS,
    MODEL_COTTAGE,
    MODEL_LIGHTHOUSE,
    MODEL_WINDMILL,
    MODEL_WINDMILL_SAILS,
    MODEL_PIER,
    MODEL_LANTERN,
    MODEL_BOAT,
    MODEL_CLOUD,
    MODEL_MOUNTAINS,
    MODEL_WING,
    MODEL_BASKET,
    MODEL_BALLOON_PROXY,
    MODEL_BALLOON,
    MODEL_BALLOON_DENSE,
    MODEL_SKY,
    MODEL_BEAM,
    MODEL_HAZE,
    MODEL_QUAD,
    MODEL_COUNT,
};

void models_create(struct mesh meshes[MODEL_COUNT]);
void models_destroy(const struct mesh meshes[MODEL_COUNT]);
