/* Buffers that a compute shader, transform feedback and a map each move on by a step a frame. */
#include "tests/programs/support/scene.h"

#include <stdio.h>

static GLuint compute;
static GLuint feedback;
static GLuint buffers[2];
static GLuint query;

static void set_up(void) {
    static const GLfloat corners[] = {0, 0, 0.5F, 0, 0, 0.5F};
    compute = glCreateProgram();
    paint_attach(compute, GL_COMPUTE_SHADER,
                 "#version 310 es\n"
                 "layout(local_size_x = 1) in;\n"
                 "layout(std430, binding = 0) buffer b { float values[]; };\n"
                 "void main() { values[2] += 0.02; }");
    paint_link(compute);
    feedback = paint_program(
        "attribute vec2 corner; varying vec2 moved;\n"
        "void main() { moved = corner + 0.02; gl_Position = vec4(0.0); }",
        NULL);
    glTransformFeedbackVaryings(feedback, 1, (const char *[]){"moved"}, GL_INTERLEAVED_ATTRIBS);
    paint_link(feedback);
    for (int i = 0; i < 2; i++) {
        buffers[i] = paint_new_buffer(GL_ARRAY_BUFFER, sizeof corners, corners);
    }
    glGenQueries(1, &query);
}

static void read_from(GLuint buffer) {
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
}

static void draw(int frame) {
    GLuint source = buffers[frame % 2];
    GLuint result = buffers[!(frame % 2)];
    glUseProgram(compute);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, source);
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);

    read_from(source);
    glUseProgram(feedback);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, result);
    glBeginQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, query);
    glBeginTransformFeedback(GL_TRIANGLES);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glEndTransformFeedback();
    glEndQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, 0);

    read_from(result);
    GLfloat *y = glMapBufferRange(GL_ARRAY_BUFFER, 5 * sizeof *y, sizeof *y,
                                  GL_MAP_READ_BIT | GL_MAP_WRITE_BIT);
    *y += 0.01F;
    glUnmapBuffer(GL_ARRAY_BUFFER);
    paint_clear(0);
    paint_use_flat(WHOLE_AREA, 0xffffff);
    glDrawArrays(GL_TRIANGLES, 0, 3);

    GLuint written;
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &written);
    printf("written %u\n", written);
}

const struct scene scene = {set_up, draw};
