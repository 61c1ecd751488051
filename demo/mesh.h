// Triangle meshes on the GPU.
#pragma once

#include "demo/algebra.h"

#include <GLES3/gl3.h>

enum {
    MESH_MAX_VERTICES = 16384
};

struct mesh_vertex {
    struct vec3 position;
    struct vec3 normal;
    // Alpha is how much the surface glows.
    struct vec4 color;
};

// Collects flat-shaded triangles.
struct mesh_builder {
    struct mesh_vertex vertices[MESH_MAX_VERTICES];
    int vertex_count;
};

struct mesh {
    GLuint vertex_array;
    GLuint vertex_buffer;
    // 0 for flat-shaded meshes, whose triangles share no vertices.
    GLuint index_buffer;
    int element_count;
};

// The corners run anticlockwise. A triangle without area is dropped.
void mesh_builder_add(struct mesh_builder *builder, struct vec3 a, struct vec3 b, struct vec3 c,
                      struct vec4 color);

struct mesh mesh_create(const struct mesh_builder *builder);
// The unit square in XY, for a vertex shader to bend into shape.
struct mesh mesh_create_grid(int columns, int rows);
void mesh_destroy(const struct mesh *mesh);

void mesh_bind(const struct mesh *mesh);
// The mesh must be bound.
void mesh_draw(const struct mesh *mesh, int instances);
