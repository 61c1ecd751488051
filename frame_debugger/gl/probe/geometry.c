#include "frame_debugger/gl/probe/geometry.h"

#include "base/number.h"
#include "gl/context.h"
#include "gl/copy/buffer.h"
#include "gl/formats.h"
#include "gl/names.h"
#include "gl/object.h"
#include "gl/state/state.h"

#include <stdlib.h>
#include <string.h>

static bool read_bound(GLenum target, size_t offset, size_t size, void *data) {
    GLuint buffer = gl_bound_name(GL_OBJECT_BUFFER, target);
    return buffer && buffer_read(buffer, offset, size, data);
}

static bool read_indirect_part(const struct gl_draw *draw, size_t index, struct gl_draw *part) {
    GLint words[5] = {0};
    size_t size = (draw->type ? 5 : 4) * sizeof words[0];
    size_t offset = (size_t)draw->indirect + index * (draw->stride ? (size_t)draw->stride : size);
    bool is_read = read_bound(GL_DRAW_INDIRECT_BUFFER, offset, size, words);
    *part = (struct gl_draw){.mode = draw->mode,
                             .type = draw->type,
                             .count = words[0],
                             .instancecount = words[1],
                             .drawcount = 1};
    if (draw->type) {
        part->indices = gl_offset_pointer((GLintptr)(words[2] * gl_type_bytes(draw->type)));
        part->basevertex = words[3];
        part->baseinstance = (GLuint)words[4];
    } else {
        part->first = words[2];
        part->baseinstance = (GLuint)words[3];
    }
    return is_read;
}

bool geometry_parts(const struct gl_draw *draw, geometry_part_list *parts) {
    const char *name = gl_commands[draw->call].name;
    GLsizei count = (GLsizei)draw->drawcount;
    if (gl_commands[draw->call].kind != GL_CLASS_DRAW || strstr(name, "TransformFeedback")) {
        return false;
    }
    if (strstr(name, "IndirectCount")) {
        bool is_read =
            read_bound(GL_PARAMETER_BUFFER, (size_t)draw->drawcount, sizeof count, &count);
        count = is_read ? MIN_OF(count, draw->maxdrawcount) : 0;
    }
    for (GLsizei i = 0; i < count; i++) {
        struct gl_draw *part = ARRAY_PUSH(parts);
        if (!part || (draw->is_indirect && !read_indirect_part(draw, (size_t)i, part))) {
            return false;
        }
        *part = draw->is_indirect ? *part : gl_draw_part(draw, (size_t)i);
    }
    return true;
}

/* Negative for none. */
static double restart_index(GLenum type) {
    if (state_is_enabled(GL_PRIMITIVE_RESTART_FIXED_INDEX)) {
        return (double)((UINT64_C(1) << 8 * gl_type_bytes(type)) - 1);
    }
    if (state_is_enabled(GL_PRIMITIVE_RESTART)) {
        return (GLuint)gl_get_integer(GL_PRIMITIVE_RESTART_INDEX);
    }
    return -1;
}

bool geometry_vertices(const struct gl_draw *part, size_t max, geometry_index_list *vertices) {
    size_t count = MIN_OF((size_t)MAX_OF(part->count, 0), max);
    size_t size = count * gl_type_bytes(part->type);
    bool is_in_buffer = part->type && gl_bound_name(GL_OBJECT_BUFFER, GL_ELEMENT_ARRAY_BUFFER);
    void *copy = is_in_buffer ? malloc(size + 1) : NULL;
    const void *indices = is_in_buffer ? copy : part->indices;
    bool is_read = !part->type ||
                   (indices && (!is_in_buffer || read_bound(GL_ELEMENT_ARRAY_BUFFER,
                                                            (size_t)part->indices, size, copy)));
    double restart = part->type ? restart_index(part->type) : -1;
    vertices->count = 0;
    for (size_t i = 0; is_read && i < count; i++) {
        double index =
            part->type ? gl_read_number(part->type, indices, i) : (double)part->first + (double)i;
        GLuint *vertex = ARRAY_PUSH(vertices);
        is_read = vertex && number_known(index);
        if (is_read) {
            *vertex =
                index == restart ? GEOMETRY_RESTART : (GLuint)((int64_t)index + part->basevertex);
        }
    }
    free(copy);
    return is_read;
}

/*
 * A primitive takes `size` vertices, and the next starts `step` later. Corner -1 is the first
 * vertex since the last primitive restart.
 */
static const struct topology {
    GLenum mode;
    size_t size;
    size_t step;
    size_t corner_count;
    int corners[4];
    bool closes;
} topologies[] = {
    {GL_POINTS, 1, 1, 1, {0}},
    {GL_LINES, 2, 2, 2, {0, 1}},
    {GL_LINE_STRIP, 2, 1, 2, {0, 1}},
    {GL_LINE_LOOP, 2, 1, 2, {0, 1}, true},
    {GL_POLYGON, 2, 1, 2, {0, 1}, true},
    {GL_TRIANGLES, 3, 3, 3, {0, 1, 2}},
    {GL_TRIANGLE_STRIP, 3, 1, 3, {0, 1, 2}},
    {GL_TRIANGLE_FAN, 3, 1, 3, {-1, 1, 2}},
    {GL_QUADS, 4, 4, 4, {0, 1, 2, 3}},
    {GL_QUAD_STRIP, 4, 2, 4, {0, 1, 3, 2}},
    {GL_LINES_ADJACENCY, 4, 4, 2, {1, 2}},
    {GL_LINE_STRIP_ADJACENCY, 4, 1, 2, {1, 2}},
    {GL_TRIANGLES_ADJACENCY, 6, 6, 3, {0, 2, 4}},
    {GL_TRIANGLE_STRIP_ADJACENCY, 6, 2, 3, {0, 2, 4}},
};

static bool add_index(geometry_index_list *list, GLuint index) {
    GLuint *slot = ARRAY_PUSH(list);
    if (slot) {
        *slot = index;
    }
    return slot != NULL;
}

static bool add_edges_of_run(const struct topology *topology, const GLuint *run, size_t count,
                             geometry_index_list *edges) {
    size_t sides = topology->corner_count;
    bool is_whole = true;
    for (size_t start = 0; start + topology->size <= count; start += topology->step) {
        /* A line has one side, where going round would give two. */
        for (size_t end = 0; end < (sides == 2 ? 2 : 2 * sides); end++) {
            int corner = topology->corners[(end + 1) / 2 % sides];
            is_whole &= add_index(edges, corner < 0 ? run[0] : run[start + corner]);
        }
    }
    if (topology->closes && count > 2) {
        is_whole &= add_index(edges, run[count - 1]) && add_index(edges, run[0]);
    }
    return is_whole;
}

bool geometry_edges(GLenum mode, const geometry_index_list *vertices, geometry_index_list *edges) {
    const struct topology *topology = &topologies[0];
    for (size_t i = 0; i < COUNT_OF(topologies); i++) {
        topology = topologies[i].mode == mode ? &topologies[i] : topology;
    }
    bool is_whole = true;
    for (size_t start = 0, end = 0; start < vertices->count; start = ++end) {
        while (end < vertices->count && vertices->items[end] != GEOMETRY_RESTART) {
            end++;
        }
        is_whole &= add_edges_of_run(topology, vertices->items + start, end - start, edges);
    }
    return is_whole;
}
