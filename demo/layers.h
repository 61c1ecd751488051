// The parts of the scene, in drawing order. Each is one debug group with one set of GL state.
#pragma once

#include "demo/programs.h"
#include "demo/textures.h"

enum layer_id {
    LAYER_TREES,
    LAYER_VILLAGE,
    LAYER_LIGHTHOUSE,
    LAYER_HARBOR,
    LAYER_ROCKS,
    LAYER_TERRAIN,
    LAYER_BALLOON_PROXY,
    LAYER_BALLOON,
    LAYER_BASKET,
    LAYER_GULLS,
    LAYER_DISTANCE,
    LAYER_SEA,
    LAYER_SKY,
    LAYER_STARS,
    LAYER_HALO,
    LAYER_MOON,
    LAYER_BEAMS,
    LAYER_GLOWS,
    LAYER_HAZE,
    LAYER_COUNT,
};

enum pass {
    PASS_SHADOW = 1 << 0,
    PASS_SCENE = 1 << 1,
    PASS_BOTH = PASS_SHADOW | PASS_SCENE,
};

enum blend {
    BLEND_OPAQUE,
    // For premultiplied colours, so that alpha 0 adds light.
    BLEND_OVER,
};

struct layer {
    const char *name;
    unsigned passes;
    enum program_id program;
    enum texture texture;
    enum blend blend;
};

extern const struct layer layers[LAYER_COUNT];
