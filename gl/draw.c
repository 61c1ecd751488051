#include "gl/draw.h"

#include "base/number.h"
#include "gl/formats.h"

#include <string.h>

struct gl_draw gl_draw_part(const struct gl_draw *draw, size_t index) {
    struct gl_draw part = *draw;
    part.first = draw->first_list ? draw->first_list[index] : draw->first;
    part.count = draw->count_list ? draw->count_list[index] : draw->count;
    part.indices = draw->indices_list ? draw->indices_list[index] : draw->indices;
    part.basevertex = draw->basevertex_list ? draw->basevertex_list[index] : draw->basevertex;
    return part;
}

void gl_draw_issue_start(const struct gl_draw *draw) {
    const GLsizei max_vertices = 6;
    if (draw->is_indirect || draw->drawcount <= 0) {
        return;
    }
    struct gl_draw start = *draw;
    start.count = MIN_OF(gl_draw_part(draw, 0).count, max_vertices);
    start.count_list = &start.count;
    start.drawcount = 1;
    start.instancecount = MIN_OF(draw->instancecount, 1);
    gl_draw_issue(&start);
}

static int64_t triangles_of(GLenum mode, GLsizei vertices) {
    switch (mode) {
    case GL_TRIANGLES:
        return vertices / 3;
    case GL_TRIANGLE_STRIP:
    case GL_TRIANGLE_FAN:
    case GL_POLYGON:
        return vertices - 2;
    case GL_QUADS:
        return (int64_t)(vertices / 4) * 2;
    case GL_QUAD_STRIP:
        return (int64_t)(vertices / 2 - 1) * 2;
    case GL_TRIANGLES_ADJACENCY:
        return vertices / 6;
    case GL_TRIANGLE_STRIP_ADJACENCY:
        return vertices / 2 - 2;
    default:
        return 0;
    }
}

static bool makes_triangles(GLenum mode) {
    return triangles_of(mode, 12) > 0;
}

int64_t gl_draw_triangles(const struct gl_draw *draw, bool restarts) {
    if (draw->mode == GL_PATCHES) {
        return GL_TRIANGLES_UNKNOWN;
    }
    /* Restarts cut strips where the indices say, and reading those would stall the GPU. */
    bool may_be_cut = restarts && draw->type != GL_NONE && draw->mode != GL_TRIANGLES;
    if (draw->is_indirect || may_be_cut) {
        return makes_triangles(draw->mode) ? GL_TRIANGLES_UNKNOWN : 0;
    }
    int64_t triangles = 0;
    for (GLintptr i = 0; i < draw->drawcount; i++) {
        GLsizei vertices = draw->count_list ? draw->count_list[i] : draw->count;
        triangles += vertices < 3 ? 0 : MAX_OF(triangles_of(draw->mode, vertices), 0);
    }
    return triangles * MAX_OF(draw->instancecount, 0);
}

static int64_t lines_of(GLenum mode, GLsizei vertices) {
    switch (mode) {
    case GL_LINES:
        return vertices / 2;
    case GL_LINE_STRIP:
        return vertices - 1;
    case GL_LINE_LOOP:
        return vertices > 1 ? vertices : 0;
    case GL_LINES_ADJACENCY:
        return vertices / 4;
    case GL_LINE_STRIP_ADJACENCY:
        return vertices - 3;
    default:
        return 0;
    }
}

struct gl_draw_size gl_draw_measure(const struct gl_draw *draw, bool restarts) {
    bool makes_points = draw->mode == GL_POINTS;
    bool makes_lines = lines_of(draw->mode, 4) > 0;
    if (draw->is_indirect) {
        return (struct gl_draw_size){-1, -(int)makes_points, -(int)makes_lines, -1};
    }
    int64_t instances = MAX_OF(draw->instancecount, 0);
    struct gl_draw_size size = {.instances = instances * MAX_OF(draw->drawcount, 0)};
    for (GLintptr i = 0; i < draw->drawcount; i++) {
        GLsizei vertices = MAX_OF(draw->count_list ? draw->count_list[i] : draw->count, 0);
        size.vertices += vertices * instances;
        size.lines += makes_lines ? MAX_OF(lines_of(draw->mode, vertices), 0) * instances : 0;
    }
    size.points = makes_points ? size.vertices : 0;
    if (restarts && draw->type != GL_NONE) {
        size.points = -(int)makes_points;
        size.lines = -(int)makes_lines;
    }
    return size;
}

/* By memcpy, since an app's indices need not be aligned. */
static GLuint read_index(const char *bytes, size_t size) {
    GLushort narrow;
    GLuint wide;
    switch (size) {
    case sizeof narrow:
        memcpy(&narrow, bytes, sizeof narrow);
        return narrow;
    case sizeof wide:
        memcpy(&wide, bytes, sizeof wide);
        return wide;
    default:
        return (GLubyte)*bytes;
    }
}

bool gl_index_range(const void *indices, GLenum type, size_t count, bool restarts, GLuint *lowest,
                    GLuint *highest) {
    size_t size = gl_type_bytes(type);
    GLuint restart_index = size >= 4 ? UINT32_MAX : (1U << (8 * size)) - 1;
    *lowest = UINT32_MAX;
    *highest = 0;
    for (size_t i = 0; size && i < count; i++) {
        GLuint index = read_index((const char *)indices + i * size, size);
        if (!restarts || index != restart_index) {
            *lowest = MIN_OF(*lowest, index);
            *highest = MAX_OF(*highest, index);
        }
    }
    return *lowest <= *highest;
}
