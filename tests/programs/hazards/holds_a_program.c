/*
 * Draws with one program, which it binds once. In frame 3 that becomes one that could not be bound
 * again: TEST_LOSS is relink, binary or delete. With TEST_LOSS=stage it is a pipeline's.
 */
#include "tests/programs/support/scene.h"

#define ES31 "#version 310 es\nprecision highp float;\n"

static const char *const vertex =
    ES31 "layout(location = 0) in vec4 corner; void main() { gl_Position = corner; }";
static const char *const fragment =
    ES31 "out vec4 color; void main() { color = vec4(0.0, 1.0, 0.0, 1.0); }";

static GLuint program;

static void set_up(void) {
    if (!scene_is_told("TEST_LOSS", "stage")) {
        program = paint_program(vertex, fragment);
        glUseProgram(program);
        return;
    }
    GLuint pipeline;
    program = glCreateShaderProgramv(GL_FRAGMENT_SHADER, 1, &fragment);
    glGenProgramPipelines(1, &pipeline);
    glUseProgramStages(pipeline, GL_VERTEX_SHADER_BIT,
                       glCreateShaderProgramv(GL_VERTEX_SHADER, 1, &vertex));
    glUseProgramStages(pipeline, GL_FRAGMENT_SHADER_BIT, program);
    glBindProgramPipeline(pipeline);
}

static void lose_program(void) {
    if (scene_is_told("TEST_LOSS", "delete")) {
        glDeleteProgram(program);
    } else if (scene_is_told("TEST_LOSS", "binary")) {
        static const char garbage[64];
        GLint formats[16] = {0};
        glGetIntegerv(GL_PROGRAM_BINARY_FORMATS, formats);
        glProgramBinary(program, (GLenum)formats[0], garbage, sizeof garbage);
    } else {
        glAttachShader(program, glCreateShader(GL_COMPUTE_SHADER));
        glLinkProgram(program);
    }
}

static void draw(int frame) {
    if (frame == 3) {
        lose_program();
    }
    paint_clear(0);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

const struct scene scene = {set_up, draw};
