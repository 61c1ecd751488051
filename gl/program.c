#include "gl/program.h"

#include "gl/track.h"
#include "gl/uniforms.h"

#include <string.h>

const char *gl_stage_name(GLenum stage) {
    static const char *const names[COUNT_OF(gl_shader_stages)] = {
        "vertex", "tessellation control", "tessellation evaluation", "geometry", "fragment",
        "compute"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (gl_shader_stages[i] == stage) {
            return names[i];
        }
    }
    return "unknown";
}

/* On one line, as every message is. */
static const char *flatten(char *log) {
    size_t length = strlen(log);
    while (length > 0 && strchr(" \r\n", log[length - 1])) {
        log[--length] = '\0';
    }
    for (char *end = log; (end = strpbrk(end, "\r\n"));) {
        *end = ' ';
    }
    return log;
}

bool gl_program_add_shader(GLuint program, GLenum stage, const char *const *parts,
                           struct error *error) {
    GLuint shader = gl_CreateShader(stage);
    GLsizei count = 0;
    while (parts[count]) {
        count++;
    }
    gl_ShaderSource(shader, count, parts, NULL);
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
    return compiled ||
           FAIL(error, "the %s shader does not compile: %s", gl_stage_name(stage), flatten(log));
}

bool gl_program_link(GLuint program, struct error *error) {
    gl_LinkProgram(program);
    if (gl_program_integer(program, GL_LINK_STATUS)) {
        return true;
    }
    char log[400] = "";
    gl_GetProgramInfoLog(program, sizeof log, NULL, log);
    return FAIL(error, "the shaders do not link: %s", flatten(log));
}

#define NEW_VERTEX "#define attribute in\n#define varying out\n"
#define NEW_FRAGMENT                                                                               \
    "#define varying in\n#define texture2D texture\n#define gl_FragColor vhud_color\n"             \
    "out vec4 vhud_color;\n"

/* By whether it is GLES, and then by whether it has dropped `varying` and `attribute`. */
static const struct dialect {
    const char *version;
    const char *vertex;
    const char *fragment;
} dialects[2][2] = {
    {{"#version 120\n", "", ""}, {"#version 140\n", NEW_VERTEX, NEW_FRAGMENT}},
    {{"#version 100\n", "",
      "#ifdef GL_FRAGMENT_PRECISION_HIGH\n"
      "precision highp float;\n"
      "precision highp sampler2D;\n"
      "#else\n"
      "precision mediump float;\n"
      "#endif\n"},
     {"#version 300 es\n", NEW_VERTEX, "precision highp float;\n" NEW_FRAGMENT}},
};

GLuint gl_program_build(const struct gl_features *features, struct gl_program_recipe recipe,
                        struct error *error) {
    bool is_core = !features->is_es && !features->has[GL_FEATURE_FIXED_FUNCTION];
    const struct dialect *dialect = &dialects[features->is_es][is_core || recipe.needs_es3];
    const char *vertex[] = {dialect->version, dialect->vertex, recipe.vertex, NULL};
    const char *fragment[] = {dialect->version, recipe.extensions ? recipe.extensions : "",
                              dialect->fragment, recipe.fragment, NULL};
    GLuint program = gl_CreateProgram();
    for (GLuint i = 0; recipe.attributes[i]; i++) {
        gl_BindAttribLocation(program, i, recipe.attributes[i]);
    }
    if (gl_program_add_shader(program, GL_VERTEX_SHADER, vertex, error) &&
        gl_program_add_shader(program, GL_FRAGMENT_SHADER, fragment, error) &&
        gl_program_link(program, error)) {
        return program;
    }
    gl_DeleteProgram(program);
    return 0;
}
