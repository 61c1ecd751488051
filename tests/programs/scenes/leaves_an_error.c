/* A debug callback, calls that the driver refuses, and an error still pending at the swap. */
#include "tests/programs/support/scene.h"

#include <stdio.h>

static void print_message(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                          const GLchar *message, const void *data) {
    (void)source;
    (void)id;
    (void)severity;
    (void)data;
    if (type == GL_DEBUG_TYPE_ERROR) {
        printf("message %.*s\n", length, message);
    }
}

static void set_up(void) {
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageCallback(print_message, NULL);
}

static void draw(int frame) {
    const GLuint no_such_name = 9999;
    paint_clear(frame);
    glDrawArrays(GL_TRIANGLES, 0, -1);
    paint_fill((struct area){0, 0, 0.5F, 0.5F}, 0xff00ff);
    printf("error %x\n", glGetError());
    glProgramUniform1f(no_such_name, 0, 0);
    glSamplerParameteri(no_such_name, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glUseProgramStages(no_such_name, 0, 0);
    glBindVertexArray(no_such_name);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, no_such_name, no_such_name);
    glBindTexture(GL_FLOAT, 0);
    glTexImage2D(GL_FLOAT, 0, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    printf("error %x buffer %d\n", glGetError(), glIsBuffer(no_such_name));
    glEnable(GL_FLOAT);
}

const struct scene scene = {set_up, draw};
