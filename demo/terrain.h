// The island's ground. The sea is at height 0.
#pragma once

#include "demo/mesh.h"

// The point on the ground in direction `angle`; `reach` is 0 at the centre and 1 at the shore.
struct vec3 terrain_point(float angle, float reach);

void terrain_build(struct mesh_builder *builder);
