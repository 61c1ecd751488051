/* Calls that the driver rejects or takes only a part of, with a debug callback that counts. */
#include "tests/programs/replay/tools.h"

#include <stdio.h>

static unsigned errors_received;
static GLuint tinted;
static GLuint broken;
static GLuint texture;

static void count_error(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                        const GLchar *text, const void *data) {
    (void)source, (void)id, (void)severity, (void)length, (void)text, (void)data;
    errors_received += type == GL_DEBUG_TYPE_ERROR;
}

static void set_up(void) {
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageCallback(count_error, NULL);
    tinted = paint_program(
        NULL, "uniform vec4 tints[2]; void main() { gl_FragColor = tints[0] + tints[1]; }");
    broken = glCreateProgram();
    paint_attach(broken, GL_VERTEX_SHADER, "void missing(); void main() { missing(); }");
    texture = paint_new_texture(4, 4, 0x00ff00);
    paint_new_buffer(GL_COPY_WRITE_BUFFER, 16, NULL);
}

static void name_too_much_memory(void) {
    void *little = tools_before_guard_page(16, 0);
    void *none = tools_before_guard_page(0, 0);
    glBufferSubData(GL_COPY_WRITE_BUFFER, 0, INT32_MAX, little);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 4096, 4096, GL_RGBA, GL_UNSIGNED_BYTE, little);
    glTexSubImage3D(GL_TEXTURE_2D, 0, 0, 0, 0, INT32_MAX, INT32_MAX, INT32_MAX, GL_RGBA, GL_FLOAT,
                    little);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_BLEND, GL_BLEND, little);
    glTexImage2D(GL_BLEND, 0, GL_RGBA, 64, 64, 0, GL_RGBA, GL_UNSIGNED_BYTE, little);
    glCompressedTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 4, 4, GL_BLEND, 1 << 20, little);
    glDrawBuffers(1 << 20, little);
    glUniform4fv(-1, 4, none);
    glDrawElements(GL_BLEND, 300, GL_UNSIGNED_INT, little);
    if (!tools_is_es()) {
        glTexImage2D(GL_PROXY_TEXTURE_2D, 0, GL_RGBA, 64, 64, 0, GL_RGBA, GL_UNSIGNED_BYTE, none);
        glBindBuffersBase(GL_SHADER_STORAGE_BUFFER, 0, 1 << 20, little);
        glBindImageTextures(0, 1 << 20, little);
    }
}

/* vhud looks at these in every frame, to count triangles and to know programs. */
static void name_missing_indices_and_binaries(void) {
    void *little = tools_before_guard_page(16, 0);
    void *none = tools_before_guard_page(0, 0);
    GLuint buffer = paint_new_buffer(GL_ELEMENT_ARRAY_BUFFER, 64, NULL);
    glMapBufferRange(GL_ELEMENT_ARRAY_BUFFER, 0, 64, GL_MAP_READ_BIT);
    glBufferSubData(GL_ELEMENT_ARRAY_BUFFER, 0, 64, none);
    glUnmapBuffer(GL_ELEMENT_ARRAY_BUFFER);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, 32, little, GL_BLEND);
    glDeleteBuffers(1, &buffer);
    glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    glDrawElements(GL_BLEND, 300, GL_UNSIGNED_INT, little);
    glDisable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    glProgramBinary(9999, GL_BLEND, little, 4096);
}

static void name_missing_objects(void) {
    const GLuint missing = 9999;
    glBindImageTexture(0, missing, 0, GL_FALSE, 0, GL_READ_WRITE, GL_R32UI);
    glCopyImageSubData(texture, GL_TEXTURE_2D, 0, 0, 0, 0, missing, GL_TEXTURE_2D, 0, 0, 0, 0, 1, 1,
                       1);
    glBindVertexArray(missing);
    glUseProgram(missing);
    glLinkProgram(broken);
    glUseProgram(broken);
    glResumeTransformFeedback();
    glEndTransformFeedback();
    glUnmapBuffer(GL_COPY_WRITE_BUFFER);
    glDrawArraysIndirect(GL_BLEND, (GLuint[]){3, 1, 0, 0});
    glDrawArrays(GL_TRIANGLES, 0, -3);
    glEnable(GL_RGBA);
}

static void draw(int frame) {
    paint_clear(0);
    paint_texture((struct area){0, 0, 0.5F, 1}, texture);
    name_too_much_memory();
    name_missing_indices_and_binaries();
    name_missing_objects();
    /* GL ignores the elements past the array's end. */
    GLfloat *tints = tools_before_guard_page(8 * sizeof(GLfloat), 0);
    for (int i = 0; i < 8; i++) {
        tints[i] = (GLfloat)(frame + i) / 32;
    }
    glUseProgram(tinted);
    glUniform4fv(glGetUniformLocation(tinted, "tints"), 1000, tints);
    paint_quad(tinted, (struct area){0.5F, 0, 0.5F, 1});
}

static void present(int frame) {
    scene_swap();
    printf("frame %d received %u errors\n", frame, errors_received);
}

const struct scene scene = {set_up, draw, present};
