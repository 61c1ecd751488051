/* Shorthand for drawing rectangles, in a window that runs from 0 to 1 with y down. */
#pragma once

#include "base/array.h"

#define GL_GLEXT_PROTOTYPES
#ifdef PAINT_ON_DESKTOP
#include <GL/gl.h>
#else
#include <GLES3/gl32.h>

#include <GLES2/gl2ext.h>
#endif

struct area {
    GLfloat x;
    GLfloat y;
    GLfloat width;
    GLfloat height;
};

#define WHOLE_AREA ((struct area){0, 0, 1, 1})

/* The vertex shader that paint_quad needs. It passes on `place`, which runs from 0 to 1. */
extern const char paint_vertex_shader[];

/* Leaves attribute 0 set to a unit square, as a strip. */
void paint_set_up(void);
void paint_bind_square(void);

/* GLSL ES 1.00, unless the source names its version. Either may be NULL. Exits on failure. */
GLuint paint_program(const char *vertex, const char *fragment);
/* Its fragment shader goes that many times round a loop. */
GLuint paint_costly_program(int turns);
void paint_attach(GLuint program, GLenum stage, const char *source);
GLuint paint_link(GLuint program);

/* A program of flat colour, made current and set up for a draw of the caller's. */
void paint_use_flat(struct area area, unsigned rgb);

/* One draw each, of two triangles. */
void paint_quad(GLuint program, struct area area);
void paint_fill(struct area area, unsigned rgb);
void paint_texture(struct area area, GLuint texture);

void paint_clear(unsigned rgb);

/* Bound, and filled with one colour. */
GLuint paint_new_texture(int width, int height, unsigned rgb);
GLuint paint_new_framebuffer(GLuint texture);
GLuint paint_new_buffer(GLenum target, GLsizeiptr size, const void *data);
