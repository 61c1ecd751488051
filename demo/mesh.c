#include "demo/mesh.h"

#include <assert.h>
#include <err.h>
#include <stddef.h>
#include <stdlib.h>

// In the order of the shaders' attribute locations.
static const struct {
    int components;
    const void *offset;
} attributes[] = {
    {3, (const void *)offsetof(struct mesh_vertex, position)},
    {3, (const void *)offsetof(struct mesh_vertex, normal)},
    {4, (const void *)offsetof(struct mesh_vertex, color)},
};

void mesh_builder_add(struct mesh_builder *builder, struct vec3 a, struct vec3 b, struct vec3 c,
                      struct vec4 color) {
    const struct vec3 normal = vec3_cross(vec3_subtract(b, a), vec3_subtract(c, a));
    if (vec3_dot(normal, normal) < 1e-10f) {
        return;
    }
    assert(builder->vertex_count + 3 <= MESH_MAX_VERTICES);
    const struct vec3 corners[] = {a, b, c};
    for (int i = 0; i < 3; i++) {
        builder->vertices[builder->vertex_count++] =
            (struct mesh_vertex){corners[i], vec3_normalize(normal), color};
    }
}

static GLuint buffer_create(GLenum target, const void *data, size_t size) {
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, size, data, GL_STATIC_DRAW);
    return buffer;
}

// Leaves the vertex array bound.
static struct mesh mesh_upload(const struct mesh_vertex *vertices, int count) {
    struct mesh mesh = {.element_count = count};
    glGenVertexArrays(1, &mesh.vertex_array);
    mesh_bind(&mesh);
    mesh.vertex_buffer = buffer_create(GL_ARRAY_BUFFER, vertices, count * sizeof *vertices);
    for (int i = 0; i < COUNT_OF(attributes); i++) {
        glEnableVertexAttribArray(i);
        glVertexAttribPointer(i, attributes[i].components, GL_FLOAT, GL_FALSE, sizeof *vertices,
                              attributes[i].offset);
    }
    return mesh;
}

struct mesh mesh_create(const struct mesh_builder *builder) {
    return mesh_upload(builder->vertices, builder->vertex_count);
}

struct mesh mesh_create_grid(int columns, int rows) {
    const int stride = columns + 1;
    const int cell_corners[] = {0, 1, stride + 1, 0, stride + 1, stride};
    const int vertex_count = stride * (rows + 1);
    const int index_count = columns * rows * COUNT_OF(cell_corners);
    assert(vertex_count <= UINT16_MAX);
    struct mesh_vertex *vertices = calloc(vertex_count, sizeof *vertices);
    uint16_t *indices = calloc(index_count, sizeof *indices);
    if (!vertices || !indices) {
        err(EXIT_FAILURE, "cannot build a mesh");
    }
    int next_index = 0;
    for (int i = 0; i < vertex_count; i++) {
        const int column = i % stride;
        const int row = i / stride;
        vertices[i].position = (struct vec3){(float)column / columns, (float)row / rows, 0};
        if (column == columns || row == rows) {
            continue;
        }
        for (int corner = 0; corner < COUNT_OF(cell_corners); corner++) {
            indices[next_index++] = i + cell_corners[corner];
        }
    }
    struct mesh mesh = mesh_upload(vertices, vertex_count);
    mesh.element_count = index_count;
    mesh.index_buffer =
        buffer_create(GL_ELEMENT_ARRAY_BUFFER, indices, index_count * sizeof *indices);
    free(indices);
    free(vertices);
    return mesh;
}

void mesh_destroy(const struct mesh *mesh) {
    glDeleteVertexArrays(1, &mesh->vertex_array);
    glDeleteBuffers(1, &mesh->vertex_buffer);
    glDeleteBuffers(1, &mesh->index_buffer);
}

void mesh_bind(const struct mesh *mesh) {
    glBindVertexArray(mesh->vertex_array);
}

void mesh_draw(const struct mesh *mesh, int instances) {
    if (!mesh->index_buffer) {
        assert(instances == 1);
        glDrawArrays(GL_TRIANGLES, 0, mesh->element_count);
    } else if (instances == 1) {
        glDrawElements(GL_TRIANGLES, mesh->element_count, GL_UNSIGNED_SHORT, NULL);
    } else {
        glDrawElementsInstanced(GL_TRIANGLES, mesh->element_count, GL_UNSIGNED_SHORT, NULL,
                                instances);
    }
}
