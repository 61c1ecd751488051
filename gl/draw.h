/* Every way to draw, as one struct. Fields are named after the parameters in gl.xml. */
#pragma once

#include "gl/driver.h"

#include <string.h>

struct gl_draw {
    enum gl_id call;
    GLenum mode;
    GLint first;
    GLsizei count;
    GLenum type; /* of the indices; GL_NONE without them */
    GLsizei instancecount;
    GLint basevertex;
    GLuint baseinstance;
    const void *indices;
    GLuint start;
    GLuint end;

    /* Multi-draws */
    GLintptr drawcount;
    const GLint *first_list;
    const GLsizei *count_list;
    const void *const *indices_list;
    const GLint *basevertex_list;

    /* Draws whose size only the GPU knows */
    bool is_indirect;
    const void *indirect;
    GLsizei stride;
    GLsizei maxdrawcount;
    GLuint id;
    GLuint stream;
};

enum {
    GL_TRIANGLES_UNKNOWN = -1
};

/* Generated. Makes the call that the app made. */
void gl_draw_issue(const struct gl_draw *draw);

/* Only its first primitive or two, which cost the driver the same and the GPU next to nothing. */
void gl_draw_issue_start(const struct gl_draw *draw);

/* One of a multi-draw's `drawcount` parts, or a single draw as it is. */
struct gl_draw gl_draw_part(const struct gl_draw *draw, size_t index);

/* Each is negative where only the GPU knows. */
struct gl_primitives {
    int64_t points;
    int64_t lines;
    int64_t triangles;
};

/* Adds what an unbroken run of vertices makes. */
void gl_primitives_add(struct gl_primitives *primitives, GLenum mode, GLsizei vertices);
struct gl_primitives gl_primitives_unknown(GLenum mode);

/* Instances included. Each is negative where only the GPU knows. */
struct gl_draw_size {
    int64_t vertices;
    int64_t instances;
    struct gl_primitives primitives;
};

/* These two ignore primitive restart; see gl/restart.h. */
struct gl_draw_size gl_draw_measure(const struct gl_draw *draw);
int64_t gl_draw_triangles(const struct gl_draw *draw);

static inline GLuint gl_index_all_ones(size_t index_bytes) {
    return index_bytes >= 4 ? UINT32_MAX : (1U << (8 * index_bytes)) - 1;
}

/* By memcpy, since an app's indices need not be aligned. */
static inline GLuint gl_index_at(const void *indices, size_t index_bytes, size_t place) {
    const GLubyte *bytes = (const GLubyte *)indices + place * index_bytes;
    GLushort narrow;
    GLuint wide;
    switch (index_bytes) {
    case sizeof narrow:
        memcpy(&narrow, bytes, sizeof narrow);
        return narrow;
    case sizeof wide:
        memcpy(&wide, bytes, sizeof wide);
        return wide;
    default:
        return *bytes;
    }
}

/* The lowest and highest index in a list, but for `restart_index`; false if there is none. */
bool gl_index_range(const void *indices, GLenum type, size_t count, int64_t restart_index,
                    GLuint *lowest, GLuint *highest);
