#include "frame_debugger/gl/probe/wireframe.h"

#include "frame_debugger/gl/probe/geometry.h"
#include "gl/context.h"
#include "gl/guard.h"
#include "gl/object.h"
#include "gl/own_objects.h"

#include <assert.h>
#include <string.h>

/* GLES 2 may lack wider ones. */
static GLenum narrow_indices(geometry_index_list *edges) {
    ARRAY_FOR_EACH (index, edges) {
        if (*index >= UINT16_MAX) {
            return GL_UNSIGNED_INT;
        }
    }
    for (size_t i = 0; i < edges->count; i++) {
        GLushort narrow = (GLushort)edges->items[i];
        memcpy((char *)edges->items + i * sizeof narrow, &narrow, sizeof narrow);
    }
    return GL_UNSIGNED_SHORT;
}

static void draw_edges(const struct gl_draw *part, geometry_index_list *edges) {
    GLenum type = narrow_indices(edges);
    GLsizei count = (GLsizei)edges->count;
    struct gl_object buffer = gl_own_create(GL_OBJECT_BUFFER, GL_ELEMENT_ARRAY_BUFFER);
    struct gl_object app_buffer = gl_object_bind(buffer);
    gl_BufferData(buffer.target, (GLsizeiptr)(edges->count * sizeof(GLuint)), edges->items,
                  GL_STREAM_DRAW);
    if (part->baseinstance) {
        gl_DrawElementsInstancedBaseInstanceEXT(GL_LINES, count, type, NULL, part->instancecount,
                                                part->baseinstance);
    } else if (part->instancecount != 1) {
        GL_BY_FEATURE(INSTANCED_ARRAYS, DrawElementsInstanced)
        (GL_LINES, count, type, NULL, part->instancecount);
    } else {
        gl_DrawElements(GL_LINES, count, type, NULL);
    }
    gl_object_bind(app_buffer);
    gl_own_delete(buffer);
}

bool wireframe_draw(const struct gl_draw *draw) {
    assert(gl_guard_is_active());
    geometry_part_list parts = {0};
    geometry_index_list vertices = {0};
    geometry_index_list edges = {0};
    /* A deleted element buffer lives on only while it stays bound. */
    GLuint elements = gl_bound_name(GL_OBJECT_BUFFER, GL_ELEMENT_ARRAY_BUFFER);
    bool is_drawn = draw->mode != GL_PATCHES && (!elements || gl_IsBuffer(elements)) &&
                    geometry_parts(draw, &parts);
    gl_guard_failed();
    for (size_t i = 0; is_drawn && i < parts.count; i++) {
        edges.count = 0;
        is_drawn = geometry_vertices(&parts.items[i], SIZE_MAX, &vertices) &&
                   geometry_edges(draw->mode, &vertices, &edges);
        if (is_drawn) {
            draw_edges(&parts.items[i], &edges);
        }
    }
    ARRAY_FINISH(&parts);
    ARRAY_FINISH(&vertices);
    ARRAY_FINISH(&edges);
    return !gl_guard_failed() && is_drawn;
}
