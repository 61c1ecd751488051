#include "gl/program.h"

#include "gl/uniforms.h"

bool gl_program_add_shader(GLuint program, GLenum stage, const char *preamble, const char *source,
                           struct error *error) {
    GLuint shader = gl_CreateShader(stage);
    const char *parts[] = {preamble, source};
    gl_ShaderSource(shader, COUNT_OF(parts), parts, NULL);
    gl_CompileShader(shader);
    GLint compiled = GL_FALSE;
    gl_GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    char log[400] = "";
    if (compiled) {
        gl_AttachShader(program, shader);
    } else {
        gl_GetShaderInfoLog(shader, sizeof log, NULL, log);
    }
    gl_DeleteShader(shader);
    return compiled || FAIL(error, "the driver refused a shader: %s", log);
}

bool gl_program_link(GLuint program, struct error *error) {
    gl_LinkProgram(program);
    if (gl_program_integer(program, GL_LINK_STATUS)) {
        return true;
    }
    char log[400] = "";
    gl_GetProgramInfoLog(program, sizeof log, NULL, log);
    return FAIL(error, "the driver refused a program: %s", log);
}

static const char *const preambles[][2] = {
    {"#version 100\n",
     "#version 100\n"
     "#ifdef GL_FRAGMENT_PRECISION_HIGH\n"
     "precision highp float;\n"
     "precision highp sampler2D;\n"
     "#else\n"
     "precision mediump float;\n"
     "#endif\n"},
    {"#version 120\n", "#version 120\n"},
    {"#version 140\n"
     "#define attribute in\n"
     "#define varying out\n",
     "#version 140\n"
     "#define varying in\n"
     "#define texture2D texture\n"
     "#define gl_FragColor vhud_color\n"
     "out vec4 vhud_color;\n"},
};

GLuint gl_program_build(const struct gl_features *features, const char *vertex,
                        const char *fragment, const char *const *attributes, struct error *error) {
    size_t dialect = features->is_es ? 0 : features->has[GL_FEATURE_FIXED_FUNCTION] ? 1 : 2;
    const char *vertex_preamble = preambles[dialect][0];
    const char *fragment_preamble = preambles[dialect][1];
    GLuint program = gl_CreateProgram();
    for (GLuint i = 0; attributes[i]; i++) {
        gl_BindAttribLocation(program, i, attributes[i]);
    }
    if (gl_program_add_shader(program, GL_VERTEX_SHADER, vertex_preamble, vertex, error) &&
        gl_program_add_shader(program, GL_FRAGMENT_SHADER, fragment_preamble, fragment, error) &&
        gl_program_link(program, error)) {
        return program;
    }
    gl_DeleteProgram(program);
    return 0;
}
