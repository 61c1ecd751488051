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

GLuint gl_program_build(bool is_es, const char *vertex, const char *fragment,
                        const char *const *attributes, struct error *error) {
    static const char es_fragment[] =
        "#version 100\n"
        "#ifdef GL_FRAGMENT_PRECISION_HIGH\n"
        "precision highp float;\n"
        "precision highp sampler2D;\n"
        "#else\n"
        "precision mediump float;\n"
        "#endif\n";
    const char *vertex_preamble = is_es ? "#version 100\n" : "#version 120\n";
    const char *fragment_preamble = is_es ? es_fragment : vertex_preamble;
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
