// The few solids that every model is assembled from.
#pragma once

#include "demo/mesh.h"

// Each stands on the origin, one unit high and about one wide.
enum shape {
    SHAPE_BOX,
    SHAPE_ROOF,
    SHAPE_CYLINDER,
    SHAPE_TOWER,
    SHAPE_CONE,
    SHAPE_BOWL,
    SHAPE_BALL,
    SHAPE_LUMP,
};

struct shape_part {
    enum shape shape;
    // Around the Y axis. Boxes and roofs have four whatever this says.
    int sides;
    uint32_t color;
    struct vec3 position;
    struct vec3 size;
    struct vec3 turn;
    float glow;
};

void shape_build(struct mesh_builder *builder, const struct shape_part *part);
