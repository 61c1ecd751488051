/*
 * Draws that no struct gl_draw can describe: glBegin to glEnd, display lists, rectangles, meshes.
 * gl/policy.txt calls these just before the driver.
 */
#pragma once

#include "gl/context.h"
#include "gl/draw.h"

/* What one call adds to the frame. A draw may start in one call and end in another. */
struct gl_shape {
    bool starts;
    bool ends;
    int64_t triangles; /* where it ends; may be GL_TRIANGLES_UNKNOWN */
    bool is_list;
    unsigned touches; /* enum gl_list_touch */
    GLenum mode;      /* these two from glEnd */
    GLsizei vertices;
};

struct gl_shape gl_shape_whole(int64_t triangles);
struct gl_shape gl_shape_begin(GLenum mode);
struct gl_shape gl_shape_end(void);
struct gl_shape gl_shape_call_list(GLuint list);
struct gl_shape gl_shape_call_lists(GLsizei count, GLenum type, const void *lists);
struct gl_shape gl_shape_mesh(GLenum mode, int64_t columns, int64_t rows);

/* Whether the call is to be kept from the driver. */
static inline bool gl_shape_is_dropped(void) {
    return gl_current && gl_current->shape.is_dropped;
}

/* Counts a vertex, and answers as gl_shape_is_dropped. */
static inline bool gl_shape_add_vertex(void) {
    if (gl_current) {
        gl_current->shape.vertices++;
    }
    return gl_shape_is_dropped();
}

/* Whether calls are being stored in a display list, and whether they also take effect. */
static inline bool gl_is_compiling(void) {
    return gl_current && gl_current->compiling.mode;
}

static inline bool gl_is_executing(void) {
    return !gl_current || gl_current->compiling.mode != GL_COMPILE;
}
