/* The fixed-function matrix stacks: modelview, projection, then each texture unit's. */
#pragma once

#include "gl/driver.h"

enum {
    MATRIX_MODELVIEW,
    MATRIX_PROJECTION,
    MATRIX_FIRST_TEXTURE,
    MATRIX_DEEPEST = 32,
};

struct matrix_stack {
    GLint depth;
    GLfloat levels[MATRIX_DEEPEST][16]; /* the top is last */
};

/* Both leave the matrix mode and the active texture unit as they were. */
void matrix_stack_read(GLuint stack, struct matrix_stack *contents);
void matrix_stack_write(GLuint stack, const struct matrix_stack *contents);

GLenum matrix_mode(void);
GLint matrix_stack_depth(GLuint stack);
