/* What the scenes of this folder share. It serves GLES 3.2 and desktop GL alike. */
#pragma once

#define PAINT_ON_DESKTOP
#include "tests/programs/support/scene.h"

#define TOOLS_GLSL "#version 320 es\nprecision highp float; precision highp int;\n"

struct tools_case {
    const char *name;
    void (*set_up)(void); /* may be NULL */
    void (*draw)(int frame);
};

/* The one that TEST_CASE names, after its set_up. */
const struct tools_case *tools_start_case(const struct tools_case *cases, size_t count);

bool tools_is_es(void);
GLuint tools_compute_program(const char *source);

/* A program for paint_quad. */
GLuint tools_fragment_program(const char *source);

/* Bound, immutable and zeroed. */
GLuint tools_new_storage(GLenum target, GLsizeiptr size, GLbitfield flags);
GLuint tools_new_texture(GLenum target);

/* Memory of changing bytes, that ends where a page begins that cannot be read. */
void *tools_before_guard_page(size_t size, int seed);

/* Runs the function on another thread, with a context that shares this one's objects. */
void tools_in_shared_context(void (*function)(void));
