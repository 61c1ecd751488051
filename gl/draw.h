/* Every way to draw, as one struct. Fields are named after the parameters in gl.xml. */
#pragma once

#include "gl/driver.h"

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

/* Instances included. `restarts` says whether primitive restart is on. */
int64_t gl_draw_triangles(const struct gl_draw *draw, bool restarts);

/* Instances included. Each is negative where only the GPU knows. */
struct gl_draw_size {
    int64_t vertices;
    int64_t points;
    int64_t lines;
    int64_t instances;
};

struct gl_draw_size gl_draw_measure(const struct gl_draw *draw, bool restarts);

/* The lowest and highest index in a list; false if there is none. */
bool gl_index_range(const void *indices, GLenum type, size_t count, bool restarts, GLuint *lowest,
                    GLuint *highest);
