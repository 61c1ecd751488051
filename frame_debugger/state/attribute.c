#include "frame_debugger/state/attribute.h"

#include "gl/context.h"
#include "gl/object.h"
#include "gl/uniforms.h"

GLint attribute_integer(GLuint index, GLenum query) {
    GLint value = 0;
    gl_GetVertexAttribiv(index, query, &value);
    return value;
}

GLuint attribute_divisor(GLuint index) {
    bool has_divisors = gl_has(GL_FEATURE_INSTANCED_ARRAYS);
    return has_divisors ? (GLuint)attribute_integer(index, GL_VERTEX_ATTRIB_ARRAY_DIVISOR) : 0;
}

struct attribute attribute_read(GLuint index) {
    void *pointer = NULL;
    gl_GetVertexAttribPointerv(index, GL_VERTEX_ATTRIB_ARRAY_POINTER, &pointer);
    return (struct attribute){
        .index = index,
        .buffer = (GLuint)attribute_integer(index, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING),
        .size = attribute_integer(index, GL_VERTEX_ATTRIB_ARRAY_SIZE),
        .type = (GLenum)attribute_integer(index, GL_VERTEX_ATTRIB_ARRAY_TYPE),
        .is_normalized = attribute_integer(index, GL_VERTEX_ATTRIB_ARRAY_NORMALIZED),
        .is_integer =
            gl_has(GL_FEATURE_ES3) && attribute_integer(index, GL_VERTEX_ATTRIB_ARRAY_INTEGER),
        .stride = attribute_integer(index, GL_VERTEX_ATTRIB_ARRAY_STRIDE),
        .pointer = pointer,
    };
}

void attribute_write(const struct attribute *attribute) {
    struct gl_object previous =
        gl_object_bind((struct gl_object){GL_OBJECT_BUFFER, attribute->buffer, GL_ARRAY_BUFFER});
    if (attribute->is_integer) {
        gl_VertexAttribIPointer(attribute->index, attribute->size, attribute->type,
                                attribute->stride, attribute->pointer);
    } else {
        gl_VertexAttribPointer(attribute->index, attribute->size, attribute->type,
                               attribute->is_normalized, attribute->stride, attribute->pointer);
    }
    gl_object_bind(previous);
}

/* A matrix takes an index for each column. */
static GLint indices_taken(GLenum type) {
    switch (type) {
    case GL_FLOAT_MAT2:
    case GL_FLOAT_MAT2x3:
    case GL_FLOAT_MAT2x4:
        return 2;
    case GL_FLOAT_MAT3:
    case GL_FLOAT_MAT3x2:
    case GL_FLOAT_MAT3x4:
        return 3;
    case GL_FLOAT_MAT4:
    case GL_FLOAT_MAT4x2:
    case GL_FLOAT_MAT4x3:
        return 4;
    default:
        return 1;
    }
}

void attribute_visit_inputs(void (*visit)(void *data, const struct attribute_input *input),
                            void *data) {
    GLuint program = gl_program_for_stage(GL_VERTEX_SHADER);
    GLint count = program ? gl_program_integer(program, GL_ACTIVE_ATTRIBUTES) : 0;
    for (GLint i = 0; i < count; i++) {
        struct attribute_input input;
        GLint elements = 0;
        GLenum type = GL_NONE;
        gl_GetActiveAttrib(program, (GLuint)i, sizeof input.name, NULL, &elements, &type,
                           input.name);
        GLint location = gl_GetAttribLocation(program, input.name);
        for (GLint taken = 0; location >= 0 && taken < elements * indices_taken(type); taken++) {
            input.index = (GLuint)(location + taken);
            visit(data, &input);
        }
    }
}
