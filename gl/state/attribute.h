/* The arrays that feed vertex attributes, in the bound vertex array. */
#pragma once

#include "gl/driver.h"

enum {
    ATTRIBUTE_FIRST_FIXED = 1000 /* indices from here are the fixed-function arrays */
};

struct attribute {
    GLuint index;
    GLuint buffer; /* 0 for an array in the app's memory */
    GLint size;
    GLenum type;
    bool is_normalized;
    bool is_integer;
    GLsizei stride;
    const void *pointer;
};

GLint attribute_integer(GLuint index, GLenum query);
bool attribute_is_enabled(GLuint index);
GLuint attribute_divisor(GLuint index);
struct attribute attribute_read(GLuint index);

/* As attribute_read, with the offset and stride that a separate vertex binding gives it. */
struct attribute attribute_locate(GLuint index);

/* Leaves the array buffer binding as it was. */
void attribute_write(const struct attribute *attribute);

struct attribute_input {
    char name[1024];
    GLuint index;
};

/* Calls `visit` for each attribute index that the program reads, and each fixed array that is on.
 */
void attribute_visit_inputs(void (*visit)(void *data, const struct attribute_input *input),
                            void *data);
