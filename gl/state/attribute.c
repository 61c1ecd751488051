#include "gl/state/attribute.h"

#include "gl/context.h"
#include "gl/object.h"
#include "gl/state/fixed_arrays.h"
#include "gl/uniforms.h"

GLint attribute_integer(GLuint index, GLenum query) {
    GLint value = 0;
    gl_GetVertexAttribiv(index, query, &value);
    return value;
}

bool attribute_is_enabled(GLuint index) {
    return index >= ATTRIBUTE_FIRST_FIXED
               ? fixed_array_is_enabled(index)
               : attribute_integer(index, GL_VERTEX_ATTRIB_ARRAY_ENABLED);
}

GLuint attribute_divisor(GLuint index) {
    bool has_divisors = index < ATTRIBUTE_FIRST_FIXED && gl_has(GL_FEATURE_INSTANCED_ARRAYS);
    return has_divisors ? (GLuint)attribute_integer(index, GL_VERTEX_ATTRIB_ARRAY_DIVISOR) : 0;
}

struct attribute attribute_read(GLuint index) {
    if (index >= ATTRIBUTE_FIRST_FIXED) {
        return fixed_array_read(index);
    }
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

struct attribute attribute_locate(GLuint index) {
    struct attribute attribute = attribute_read(index);
    if (attribute.buffer && index < ATTRIBUTE_FIRST_FIXED && gl_has(GL_FEATURE_ES31)) {
        GLuint binding = (GLuint)attribute_integer(index, GL_VERTEX_ATTRIB_BINDING);
        GLint64 offset = 0;
        gl_GetInteger64i_v(GL_VERTEX_BINDING_OFFSET, binding, &offset);
        offset += attribute_integer(index, GL_VERTEX_ATTRIB_RELATIVE_OFFSET);
        attribute.pointer = gl_offset_pointer((GLintptr)offset);
        attribute.stride = gl_get_indexed_integer(GL_VERTEX_BINDING_STRIDE, binding);
    }
    return attribute;
}

void attribute_write(const struct attribute *attribute) {
    struct gl_object previous =
        gl_object_bind((struct gl_object){GL_OBJECT_BUFFER, attribute->buffer, GL_ARRAY_BUFFER});
    if (attribute->index >= ATTRIBUTE_FIRST_FIXED) {
        fixed_array_write(attribute);
    } else if (attribute->is_integer) {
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
    for (GLuint i = 0; i < fixed_array_count(); i++) {
        if (fixed_array_is_enabled(ATTRIBUTE_FIRST_FIXED + i)) {
            struct attribute_input input;
            input.index = ATTRIBUTE_FIRST_FIXED + i;
            text_format(input.name, sizeof input.name, "%s", fixed_array_name(input.index));
            visit(data, &input);
        }
    }
    /* It stands for the position. */
    if (!program && gl_has(GL_FEATURE_FIXED_FUNCTION) && attribute_is_enabled(0)) {
        visit(data, &(struct attribute_input){"attribute 0", 0});
    }
    GLint count = program ? gl_program_integer(program, GL_ACTIVE_ATTRIBUTES) : 0;
    for (GLint i = 0; i < count; i++) {
        struct attribute_input input = {""};
        GLint elements = 0;
        GLenum type = GL_NONE;
        gl_GetActiveAttrib(program, (GLuint)i, sizeof input.name, NULL, &elements, &type,
                           input.name);
        GLint location = input.name[0] ? gl_GetAttribLocation(program, input.name) : -1;
        if (location < 0) {
            location = gl_resource_location(program, GL_PROGRAM_INPUT, (GLuint)i);
        }
        if (!input.name[0]) {
            text_format(input.name, sizeof input.name, "location %d", location);
        }
        for (GLint taken = 0; location >= 0 && taken < elements * indices_taken(type); taken++) {
            input.index = (GLuint)(location + taken);
            visit(data, &input);
        }
    }
}
