/*
 * Draws that no struct gl_draw can describe: glBegin to glEnd, display lists, rectangles, meshes.
 * gl/policy.txt calls these just before the driver.
 */
#pragma once

#include "gl/context.h"
#include "gl/draw.h"

/* What one call adds to the frame. A draw may start in one call and end in another. */
struct gl_legacy_draw {
    bool starts;
    bool ends;
    int64_t triangles; /* where it ends; may be GL_TRIANGLES_UNKNOWN */
    bool is_list;
    unsigned touches; /* enum gl_list_touch */
    GLenum mode;      /* these two from glEnd */
    GLsizei vertices;
};

struct gl_legacy_draw gl_legacy_draw_whole(int64_t triangles);
struct gl_legacy_draw gl_legacy_draw_begin(GLenum mode);
struct gl_legacy_draw gl_legacy_draw_end(void);
struct gl_legacy_draw gl_legacy_draw_call_list(GLuint list);
struct gl_legacy_draw gl_legacy_draw_call_lists(GLsizei count, GLenum type, const void *lists);
struct gl_legacy_draw gl_legacy_draw_mesh(GLenum mode, int64_t columns, int64_t rows);

/* Whether the call is to be kept from the driver. */
static inline bool gl_legacy_draw_is_dropped(void) {
    return gl_current && gl_current->legacy_draw.is_dropped;
}

/* Counts a vertex, and answers as gl_legacy_draw_is_dropped. */
static inline bool gl_legacy_draw_add_vertex(void) {
    if (gl_current) {
        gl_current->legacy_draw.vertices++;
    }
    return gl_legacy_draw_is_dropped();
}

/* Whether calls are being stored in a display list, and whether they also take effect. */
static inline bool gl_is_compiling(void) {
    return gl_current && gl_current->compiling.mode;
}

static inline bool gl_is_executing(void) {
    return !gl_current || gl_current->compiling.mode != GL_COMPILE;
}
