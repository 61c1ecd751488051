#include "gl/uniforms.h"

#include "base/text.h"
#include "gl/context.h"
#include "gl/formats.h"

#include <string.h>

#define VECTOR(type, glsl, scalar, size, letter)                                                   \
    {                                                                                              \
        type, glsl, scalar, size, 0, GL_ID_Uniform##size##letter##v,                               \
            GL_ID_ProgramUniform##size##letter##v                                                  \
    }
#define MATRIX(scalar, prefix, letter, dimensions, columns, rows)                                  \
    {                                                                                              \
        GL_##scalar##_MAT##dimensions, prefix "mat" #dimensions, GL_##scalar, (columns) * (rows),  \
            columns, GL_ID_UniformMatrix##dimensions##letter##v,                                   \
            GL_ID_ProgramUniformMatrix##dimensions##letter##v                                      \
    }
#define MATRICES(...)                                                                              \
    MATRIX(__VA_ARGS__, 2, 2, 2), MATRIX(__VA_ARGS__, 3, 3, 3), MATRIX(__VA_ARGS__, 4, 4, 4),      \
        MATRIX(__VA_ARGS__, 2x3, 2, 3), MATRIX(__VA_ARGS__, 2x4, 2, 4),                            \
        MATRIX(__VA_ARGS__, 3x2, 3, 2), MATRIX(__VA_ARGS__, 3x4, 3, 4),                            \
        MATRIX(__VA_ARGS__, 4x2, 4, 2), MATRIX(__VA_ARGS__, 4x3, 4, 3)
#define IMAGES(dimensions, glsl)                                                                   \
    SAMPLER(GL_IMAGE_##dimensions, "image" glsl, GL_NONE, false),                                  \
        SAMPLER(GL_INT_IMAGE_##dimensions, "iimage" glsl, GL_NONE, false),                         \
        SAMPLER(GL_UNSIGNED_INT_IMAGE_##dimensions, "uimage" glsl, GL_NONE, false)
#define SAMPLER(type, glsl, target, samples_color)                                                 \
    { type, glsl, GL_INT, 1, 0, GL_ID_Uniform1iv, GL_ID_ProgramUniform1iv, target, samples_color }

/* Atomic counters are absent: the shader fixes their bindings. */
static const struct gl_uniform_type types[] = {
    VECTOR(GL_FLOAT, "float", GL_FLOAT, 1, f),
    VECTOR(GL_FLOAT_VEC2, "vec2", GL_FLOAT, 2, f),
    VECTOR(GL_FLOAT_VEC3, "vec3", GL_FLOAT, 3, f),
    VECTOR(GL_FLOAT_VEC4, "vec4", GL_FLOAT, 4, f),
    VECTOR(GL_INT, "int", GL_INT, 1, i),
    VECTOR(GL_INT_VEC2, "ivec2", GL_INT, 2, i),
    VECTOR(GL_INT_VEC3, "ivec3", GL_INT, 3, i),
    VECTOR(GL_INT_VEC4, "ivec4", GL_INT, 4, i),
    VECTOR(GL_UNSIGNED_INT, "uint", GL_UNSIGNED_INT, 1, ui),
    VECTOR(GL_UNSIGNED_INT_VEC2, "uvec2", GL_UNSIGNED_INT, 2, ui),
    VECTOR(GL_UNSIGNED_INT_VEC3, "uvec3", GL_UNSIGNED_INT, 3, ui),
    VECTOR(GL_UNSIGNED_INT_VEC4, "uvec4", GL_UNSIGNED_INT, 4, ui),
    VECTOR(GL_BOOL, "bool", GL_INT, 1, i),
    VECTOR(GL_BOOL_VEC2, "bvec2", GL_INT, 2, i),
    VECTOR(GL_BOOL_VEC3, "bvec3", GL_INT, 3, i),
    VECTOR(GL_BOOL_VEC4, "bvec4", GL_INT, 4, i),
    VECTOR(GL_DOUBLE, "double", GL_DOUBLE, 1, d),
    VECTOR(GL_DOUBLE_VEC2, "dvec2", GL_DOUBLE, 2, d),
    VECTOR(GL_DOUBLE_VEC3, "dvec3", GL_DOUBLE, 3, d),
    VECTOR(GL_DOUBLE_VEC4, "dvec4", GL_DOUBLE, 4, d),
    MATRICES(FLOAT, "", f),
    MATRICES(DOUBLE, "d", d),
    IMAGES(1D, "1D"),
    IMAGES(1D_ARRAY, "1DArray"),
    IMAGES(2D, "2D"),
    IMAGES(2D_ARRAY, "2DArray"),
    IMAGES(2D_RECT, "2DRect"),
    IMAGES(2D_MULTISAMPLE, "2DMS"),
    IMAGES(2D_MULTISAMPLE_ARRAY, "2DMSArray"),
    IMAGES(3D, "3D"),
    IMAGES(CUBE, "Cube"),
    IMAGES(CUBE_MAP_ARRAY, "CubeArray"),
    IMAGES(BUFFER, "Buffer"),
    SAMPLER(GL_INT_SAMPLER_1D, "isampler1D", GL_TEXTURE_1D, false),
    SAMPLER(GL_UNSIGNED_INT_SAMPLER_1D, "usampler1D", GL_TEXTURE_1D, false),
    SAMPLER(GL_SAMPLER_1D_SHADOW, "sampler1DShadow", GL_TEXTURE_1D, false),
    SAMPLER(GL_INT_SAMPLER_1D_ARRAY, "isampler1DArray", GL_TEXTURE_1D_ARRAY, false),
    SAMPLER(GL_UNSIGNED_INT_SAMPLER_1D_ARRAY, "usampler1DArray", GL_TEXTURE_1D_ARRAY, false),
    SAMPLER(GL_SAMPLER_1D_ARRAY_SHADOW, "sampler1DArrayShadow", GL_TEXTURE_1D_ARRAY, false),
    SAMPLER(GL_INT_SAMPLER_2D_RECT, "isampler2DRect", GL_TEXTURE_RECTANGLE, false),
    SAMPLER(GL_UNSIGNED_INT_SAMPLER_2D_RECT, "usampler2DRect", GL_TEXTURE_RECTANGLE, false),
    SAMPLER(GL_SAMPLER_2D_RECT_SHADOW, "sampler2DRectShadow", GL_TEXTURE_RECTANGLE, false),
    SAMPLER(GL_SAMPLER_2D, "sampler2D", GL_TEXTURE_2D, true),
    SAMPLER(GL_INT_SAMPLER_2D, "isampler2D", GL_TEXTURE_2D, false),
    SAMPLER(GL_UNSIGNED_INT_SAMPLER_2D, "usampler2D", GL_TEXTURE_2D, false),
    SAMPLER(GL_SAMPLER_2D_SHADOW, "sampler2DShadow", GL_TEXTURE_2D, false),
    SAMPLER(GL_SAMPLER_2D_RECT, "sampler2DRect", GL_TEXTURE_RECTANGLE, true),
    SAMPLER(GL_SAMPLER_1D, "sampler1D", GL_TEXTURE_1D, false),
    SAMPLER(GL_SAMPLER_1D_ARRAY, "sampler1DArray", GL_TEXTURE_1D_ARRAY, false),
    SAMPLER(GL_SAMPLER_3D, "sampler3D", GL_TEXTURE_3D, true),
    SAMPLER(GL_INT_SAMPLER_3D, "isampler3D", GL_TEXTURE_3D, false),
    SAMPLER(GL_UNSIGNED_INT_SAMPLER_3D, "usampler3D", GL_TEXTURE_3D, false),
    SAMPLER(GL_SAMPLER_CUBE, "samplerCube", GL_TEXTURE_CUBE_MAP, true),
    SAMPLER(GL_INT_SAMPLER_CUBE, "isamplerCube", GL_TEXTURE_CUBE_MAP, false),
    SAMPLER(GL_UNSIGNED_INT_SAMPLER_CUBE, "usamplerCube", GL_TEXTURE_CUBE_MAP, false),
    SAMPLER(GL_SAMPLER_CUBE_SHADOW, "samplerCubeShadow", GL_TEXTURE_CUBE_MAP, false),
    SAMPLER(GL_SAMPLER_2D_ARRAY, "sampler2DArray", GL_TEXTURE_2D_ARRAY, true),
    SAMPLER(GL_INT_SAMPLER_2D_ARRAY, "isampler2DArray", GL_TEXTURE_2D_ARRAY, false),
    SAMPLER(GL_UNSIGNED_INT_SAMPLER_2D_ARRAY, "usampler2DArray", GL_TEXTURE_2D_ARRAY, false),
    SAMPLER(GL_SAMPLER_2D_ARRAY_SHADOW, "sampler2DArrayShadow", GL_TEXTURE_2D_ARRAY, false),
    SAMPLER(GL_SAMPLER_CUBE_MAP_ARRAY, "samplerCubeArray", GL_TEXTURE_CUBE_MAP_ARRAY, true),
    SAMPLER(GL_INT_SAMPLER_CUBE_MAP_ARRAY, "isamplerCubeArray", GL_TEXTURE_CUBE_MAP_ARRAY, false),
    SAMPLER(GL_UNSIGNED_INT_SAMPLER_CUBE_MAP_ARRAY, "usamplerCubeArray", GL_TEXTURE_CUBE_MAP_ARRAY,
            false),
    SAMPLER(GL_SAMPLER_CUBE_MAP_ARRAY_SHADOW, "samplerCubeArrayShadow", GL_TEXTURE_CUBE_MAP_ARRAY,
            false),
    SAMPLER(GL_SAMPLER_2D_MULTISAMPLE, "sampler2DMS", GL_TEXTURE_2D_MULTISAMPLE, false),
    SAMPLER(GL_INT_SAMPLER_2D_MULTISAMPLE, "isampler2DMS", GL_TEXTURE_2D_MULTISAMPLE, false),
    SAMPLER(GL_UNSIGNED_INT_SAMPLER_2D_MULTISAMPLE, "usampler2DMS", GL_TEXTURE_2D_MULTISAMPLE,
            false),
    SAMPLER(GL_SAMPLER_2D_MULTISAMPLE_ARRAY, "sampler2DMSArray", GL_TEXTURE_2D_MULTISAMPLE_ARRAY,
            false),
    SAMPLER(GL_INT_SAMPLER_2D_MULTISAMPLE_ARRAY, "isampler2DMSArray",
            GL_TEXTURE_2D_MULTISAMPLE_ARRAY, false),
    SAMPLER(GL_UNSIGNED_INT_SAMPLER_2D_MULTISAMPLE_ARRAY, "usampler2DMSArray",
            GL_TEXTURE_2D_MULTISAMPLE_ARRAY, false),
    SAMPLER(GL_SAMPLER_BUFFER, "samplerBuffer", GL_TEXTURE_BUFFER, false),
    SAMPLER(GL_INT_SAMPLER_BUFFER, "isamplerBuffer", GL_TEXTURE_BUFFER, false),
    SAMPLER(GL_UNSIGNED_INT_SAMPLER_BUFFER, "usamplerBuffer", GL_TEXTURE_BUFFER, false),
    SAMPLER(GL_SAMPLER_EXTERNAL_OES, "samplerExternalOES", GL_TEXTURE_EXTERNAL_OES, false),
};

const struct gl_uniform_type *gl_uniform_type_find(GLenum type) {
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (types[i].type == type) {
            return &types[i];
        }
    }
    return NULL;
}

GLint gl_program_integer(GLuint program, GLenum name) {
    GLint value = 0;
    gl_GetProgramiv(program, name, &value);
    return value;
}

void gl_uniform_refresh(GLuint program, struct gl_uniform *uniform) {
    if (uniform->type->scalar == GL_FLOAT) {
        gl_GetUniformfv(program, uniform->location, uniform->value.f);
    } else if (uniform->type->scalar == GL_DOUBLE) {
        gl_GetUniformdv(program, uniform->location, uniform->value.d);
    } else if (uniform->type->scalar == GL_INT) {
        gl_GetUniformiv(program, uniform->location, uniform->value.i);
    } else {
        gl_GetUniformuiv(program, uniform->location, uniform->value.u);
    }
}

GLint gl_resource_location(GLuint program, GLenum interface, GLuint index) {
    GLint location = -1;
    if (gl_has(GL_FEATURE_DESKTOP) && gl_has(GL_FEATURE_ES31)) {
        gl_GetProgramResourceiv(program, interface, index, 1, &(GLenum){GL_LOCATION}, 1, NULL,
                                &location);
    }
    return location;
}

static bool read_elements(GLuint program, GLuint index, char *name, size_t name_size,
                          GLint elements, const struct gl_uniform_type *type,
                          gl_uniform_list *uniforms) {
    size_t stem = strlen(name);
    if (stem > strlen("[0]") && strcmp(name + stem - strlen("[0]"), "[0]") == 0) {
        stem -= strlen("[0]");
    }
    GLint first = stem ? gl_GetUniformLocation(program, name) : -1;
    bool is_found_by_name = first >= 0;
    first = is_found_by_name ? first : gl_resource_location(program, GL_UNIFORM, index);
    if (!stem) {
        stem = strlen(text_format(name, name_size, "location %d", first));
    }
    /* The members of blocks have no location. */
    for (GLint element = 0; first >= 0 && element < elements; element++) {
        if (elements > 1) {
            text_format(name + stem, name_size - stem, "[%d]", element);
        }
        GLint location =
            is_found_by_name && element ? gl_GetUniformLocation(program, name) : first + element;
        if (location < 0) {
            return true;
        }
        struct gl_uniform *uniform = ARRAY_PUSH(uniforms);
        if (!uniform) {
            return false;
        }
        memcpy(uniform->name, name, strnlen(name, sizeof uniform->name - 1));
        uniform->type = type;
        uniform->location = location;
        gl_uniform_refresh(program, uniform);
    }
    return true;
}

bool gl_uniforms_read(GLuint program, enum gl_uniform_filter filter, gl_uniform_list *uniforms) {
    if (!gl_IsProgram(program) || !gl_program_integer(program, GL_LINK_STATUS)) {
        return true;
    }
    GLint count = gl_program_integer(program, GL_ACTIVE_UNIFORMS);
    for (GLint i = 0; i < count; i++) {
        char name[1040] = "";
        GLint elements = 0;
        GLenum type_name = GL_NONE;
        gl_GetActiveUniform(program, (GLuint)i, 1024, NULL, &elements, &type_name, name);
        const struct gl_uniform_type *type = gl_uniform_type_find(type_name);
        bool wanted = type && (filter == GL_UNIFORMS_ALL || type->texture_target ||
                               gl_type_is_image(type_name));
        if (wanted &&
            !read_elements(program, (GLuint)i, name, sizeof name, elements, type, uniforms)) {
            return false;
        }
    }
    return true;
}

void gl_uniform_write(GLuint program, const struct gl_uniform *uniform) {
    const struct gl_uniform_type *type = uniform->type;
    const GLfloat *value = uniform->value.f;
    /* The setters of all scalar types differ only in what their pointer points to. */
    if (gl_has(GL_FEATURE_ES31)) {
        gl_function set = gl_driver_function(type->program_setter);
        if (type->columns) {
            ((gl_ProgramUniformMatrix4fv_type *)set)(program, uniform->location, 1, false, value);
        } else {
            ((gl_ProgramUniform4fv_type *)set)(program, uniform->location, 1, value);
        }
        return;
    }
    gl_UseProgram(program);
    gl_function set = gl_driver_function(type->setter);
    if (type->columns) {
        ((gl_UniformMatrix4fv_type *)set)(uniform->location, 1, false, value);
    } else {
        ((gl_Uniform4fv_type *)set)(uniform->location, 1, value);
    }
}

double gl_uniform_component(const struct gl_uniform *uniform, size_t index) {
    return gl_read_number(uniform->type->scalar, &uniform->value, index);
}

GLuint gl_storage_block_count(GLuint program) {
    GLint count = 0;
    if (gl_has(GL_FEATURE_ES31)) {
        gl_GetProgramInterfaceiv(program, GL_SHADER_STORAGE_BLOCK, GL_ACTIVE_RESOURCES, &count);
    }
    return (GLuint)count;
}

GLuint gl_storage_block_binding(GLuint program, GLuint block) {
    GLint binding = 0;
    gl_GetProgramResourceiv(program, GL_SHADER_STORAGE_BLOCK, block, 1,
                            &(GLenum){GL_BUFFER_BINDING}, 1, NULL, &binding);
    return (GLuint)binding;
}
