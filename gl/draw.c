#include "gl/draw.h"

#include "base/number.h"
#include "gl/formats.h"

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

void gl_primitives_add(struct gl_primitives *primitives, GLenum mode, GLsizei vertices) {
    primitives->points += mode == GL_POINTS ? vertices : 0;
    primitives->lines += MAX_OF(lines_of(mode, vertices), 0);
    primitives->triangles += MAX_OF(triangles_of(mode, vertices), 0);
}

struct gl_primitives gl_primitives_unknown(GLenum mode) {
    struct gl_primitives made = {0};
    gl_primitives_add(&made, mode, 12);
    bool may_make_triangles = made.triangles > 0 || mode == GL_PATCHES;
    return (struct gl_primitives){-(made.points > 0), -(made.lines > 0),
                                  may_make_triangles ? GL_TRIANGLES_UNKNOWN : 0};
}

struct gl_draw_size gl_draw_measure(const struct gl_draw *draw) {
    if (draw->is_indirect) {
        return (struct gl_draw_size){-1, -1, gl_primitives_unknown(draw->mode)};
    }
    int64_t instances = MAX_OF(draw->instancecount, 0);
    int64_t vertices = 0;
    struct gl_primitives made = {0};
    for (GLintptr i = 0; i < draw->drawcount; i++) {
        GLsizei count = MAX_OF(draw->count_list ? draw->count_list[i] : draw->count, 0);
        vertices += count;
        gl_primitives_add(&made, draw->mode, count);
    }
    return (struct gl_draw_size){
        vertices * instances,
        instances * MAX_OF(draw->drawcount, 0),
        {made.points * instances, made.lines * instances,
         draw->mode == GL_PATCHES ? GL_TRIANGLES_UNKNOWN : made.triangles * instances},
    };
}

int64_t gl_draw_triangles(const struct gl_draw *draw) {
    return gl_draw_measure(draw).primitives.triangles;
}

bool gl_index_range(const void *indices, GLenum type, size_t count, int64_t restart_index,
                    GLuint *lowest, GLuint *highest) {
    size_t size = gl_type_bytes(type);
    *lowest = UINT32_MAX;
    *highest = 0;
    for (size_t i = 0; size && i < count; i++) {
        GLuint index = gl_index_at(indices, size, i);
        if (index != restart_index) {
            *lowest = MIN_OF(*lowest, index);
            *highest = MAX_OF(*highest, index);
        }
    }
    return *lowest <= *highest;
}
