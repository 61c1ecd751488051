/* GL 4.5's direct state access, and what only desktop uniforms can be. Each frame builds on the
 * last. */
#define PAINT_ON_DESKTOP
#include "tests/programs/support/scene.h"

static GLuint program;
static GLuint textures[2];
static GLuint framebuffer;
static GLuint commands;
static GLuint counts[2];

static void set_up(void) {
    static const GLuint two_draws[] = {3, 1, 0, 0, 3, 1, 1, 0};
    program = paint_program(
        "#version 450\n"
        "in vec2 corner; uniform double shift; out vec2 place;\n"
        "void main() { gl_Position = vec4(corner + float(shift), 0, 1); place = corner; }",
        "#version 450\n"
        "uniform sampler2D texels; buffer Count { float count; }; in vec2 place; out vec4 color;\n"
        "void main() { color = texture(texels, place) + vec4(0, count, 0, 0); }");
    glCreateTextures(GL_TEXTURE_2D, 2, textures);
    glCreateBuffers(2, counts);
    for (GLuint i = 0; i < 2; i++) {
        glTextureStorage2D(textures[i], 1, GL_RGBA8, 8, 8);
        glClearTexImage(textures[i], 0, GL_RGBA, GL_UNSIGNED_BYTE, (GLubyte[]){40, 0, 0, 255});
        glNamedBufferData(counts[i], sizeof(GLfloat), &(GLfloat){0}, GL_DYNAMIC_DRAW);
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, i, counts[i]);
    }
    glCreateFramebuffers(1, &framebuffer);
    glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, textures[0], 0);
    commands = paint_new_buffer(GL_DRAW_INDIRECT_BUFFER, sizeof two_draws, two_draws);
    glUseProgram(program);
    paint_clear(0);
}

static void draw(int frame) {
    GLfloat step = (GLfloat)frame / 10;
    glClearNamedFramebufferfv(0, GL_COLOR, 0, (GLfloat[]){0, 0, 0.25F, 1});
    glBindTextureUnit(0, textures[frame % 2]);
    glMultiDrawArraysIndirect(GL_TRIANGLES, NULL, 2, 0);
    glClearNamedFramebufferfv(framebuffer, GL_COLOR, 0, (GLfloat[]){step, 0, 0, 1});
    glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, textures[frame % 2], 0);
    glTextureSubImage2D(textures[0], 0, frame % 8, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                        (GLubyte[]){0, 0, 255, 255});
    glNamedBufferSubData(counts[frame % 2], 0, sizeof step, &step);
    glShaderStorageBlockBinding(program, 0, frame % 2);
    glProgramUniform1d(program, glGetUniformLocation(program, "shift"), -step);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

const struct scene scene = {set_up, draw};
