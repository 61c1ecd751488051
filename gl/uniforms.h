/* A linked program's uniforms and their values. */
#pragma once

#include "base/array.h"
#include "gl/driver.h"

#define GL_NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

struct gl_uniform_type {
    GLenum type;
    const char *glsl;
    GLenum scalar; /* GL_FLOAT, GL_DOUBLE, GL_INT or GL_UNSIGNED_INT */
    uint8_t components;
    uint8_t columns; /* 0 for all but matrices */
    enum gl_id setter;
    enum gl_id program_setter;
    GLenum texture_target; /* for samplers */
    bool samples_color;    /* false for shadow, integer, multisample and buffer samplers */
};

/* NULL for a type that vhud does not know. */
const struct gl_uniform_type *gl_uniform_type_find(GLenum type);

static inline bool gl_type_is_image(GLenum type) {
    return type >= GL_IMAGE_1D && type <= GL_UNSIGNED_INT_IMAGE_2D_MULTISAMPLE_ARRAY;
}

union gl_uniform_value {
    GLfloat f[16];
    GLint i[16];
    GLuint u[16];
    GLdouble d[16];
};

/* Each element of an array is a uniform of its own. */
struct gl_uniform {
    char name[128];
    const struct gl_uniform_type *type;
    GLint location;
    union gl_uniform_value value;
};

typedef ARRAY(struct gl_uniform) gl_uniform_list;

enum gl_uniform_filter {
    GL_UNIFORMS_ALL,
    GL_UNIFORMS_TEXTURES, /* samplers and images */
};

/* Appends those outside blocks, with their values. False when memory runs out. */
bool gl_uniforms_read(GLuint program, enum gl_uniform_filter filter, gl_uniform_list *uniforms);

/* Reads the value again. */
void gl_uniform_refresh(GLuint program, struct gl_uniform *uniform);

double gl_uniform_component(const struct gl_uniform *uniform, size_t index);

/* Sets the uniform at its location in `program`. Before GLES 3.1 that makes the program current. */
void gl_uniform_write(GLuint program, const struct gl_uniform *uniform);

GLint gl_program_integer(GLuint program, GLenum name);

/* For a SPIR-V program, in which nothing can be looked up by name. Negative for none. */
GLint gl_resource_location(GLuint program, GLenum interface, GLuint index);

GLuint gl_storage_block_count(GLuint program);
GLuint gl_storage_block_binding(GLuint program, GLuint block);
