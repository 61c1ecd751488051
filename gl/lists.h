/* What each display list draws, noted while the app compiles it. */
#pragma once

#include "gl/driver.h"

/* State that an experiment would set around a list, and that the list sets too. */
enum gl_list_touch {
    GL_LIST_TOUCHES_TEXTURES = 1 << 0,
    GL_LIST_TOUCHES_SCISSOR = 1 << 1,
    GL_LIST_TOUCHES_PROGRAM = 1 << 2,
    GL_LIST_TOUCHES_BLENDING = 1 << 3,
    GL_LIST_TOUCHES_POLYGON_MODE = 1 << 4,
    GL_LIST_TOUCHES_DEPTH = 1 << 5,
    GL_LIST_TOUCHES_STENCIL = 1 << 6,
    GL_LIST_TOUCHES_BOUNDS = 1 << 7,      /* the viewport or the colour mask */
    GL_LIST_TOUCHES_COPIES = 1 << 8,      /* it copies pixels, or chooses another draw buffer */
    GL_LIST_TOUCHES_UNSAVED = 1 << 9,     /* it copies to a texture, or uses glAccum */
    GL_LIST_TOUCHES_CUMULATIVE = 1 << 10, /* calling it twice may differ from calling it once */
    GL_LIST_TOUCHES_ATTRIBUTES = GL_LIST_TOUCHES_TEXTURES | GL_LIST_TOUCHES_SCISSOR |
                                 GL_LIST_TOUCHES_BLENDING | GL_LIST_TOUCHES_POLYGON_MODE,
};

struct gl_list_contents {
    bool draws;
    bool is_unsized;
    int64_t triangles;
    int64_t loose_vertices; /* outside any glBegin of the list's own */
    unsigned touches;
};

/* Called from gl/policy.txt. */
void gl_list_begin(GLuint name, GLenum mode);
void gl_list_end(void);
void gl_list_delete(GLuint first, GLsizei count);

/* These add to the list that is being compiled, if there is one. */
void gl_list_add_draw(int64_t triangles);
void gl_list_take_loose_vertices(void);
void gl_list_leave_unsized(void);
void gl_list_touch(unsigned touches);

/* Adds what the list now holds to `sum`, with the lists that it calls. Also a call, as above. */
void gl_list_call(GLuint name, struct gl_list_contents *sum);

struct gl_list;
void gl_list_destroy(void *list);
