/*
 * Each frame gets its indices in another way, draws them twice under primitive restart, and prints
 * how many triangles the driver made. It needs a compatibility profile.
 */
#define PAINT_ON_DESKTOP
#include "tests/programs/support/scene.h"

#include <stdio.h>
#include <string.h>

enum {
    CUT = 0xffff,
    LARGE = 100000, /* more indices than vhud keeps a copy of */
};

static const GLushort cut[] = {0, 1, CUT, 0, 1, 2, 3, CUT, CUT};
static const GLushort whole[] = {0, 1, 2, 0, 1, 2, 0, 1, 2};
static GLuint large;
static GLuint named;
static GLuint query;

/* Restart is still off. */
static void set_up(void) {
    static GLuint indices[LARGE];
    for (size_t i = 0; i < LARGE; i++) {
        indices[i] = i % 5 == 4 ? ~0U : i % 4;
    }
    large = paint_new_buffer(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices);
    glCreateBuffers(1, &named);
    glNamedBufferStorage(named, 9, (GLubyte[]){0, 1, 9, 0, 1, 2, 9, 9, 9}, 0);
    glGenQueries(1, &query);
}

static void draw_twice(GLenum mode, GLsizei count, GLenum type, const void *indices) {
    glDrawElements(mode, count, type, indices);
    glDrawElementsInstanced(mode, count, type, indices, 3);
}

/* It starts with no restart, so that its first draws take the fast path. */
static void draw_rewritten(int frame) {
    GLuint buffers[] = {paint_new_buffer(GL_ELEMENT_ARRAY_BUFFER, sizeof whole, whole),
                        paint_new_buffer(GL_COPY_READ_BUFFER, sizeof cut, cut)};
    draw_twice(GL_TRIANGLE_STRIP, 9, GL_UNSIGNED_SHORT, NULL);
    if (frame == 4) {
        glBufferSubData(GL_ELEMENT_ARRAY_BUFFER, 0, sizeof cut, cut);
    } else if (frame == 5) {
        memcpy(glMapBuffer(GL_ELEMENT_ARRAY_BUFFER, GL_WRITE_ONLY), cut, sizeof cut);
        glUnmapBuffer(GL_ELEMENT_ARRAY_BUFFER);
    } else if (frame == 6) {
        glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_ELEMENT_ARRAY_BUFFER, 0, 0, sizeof cut);
    } else if (frame == 7) {
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffers[0]);
        glBufferSubData(GL_ELEMENT_ARRAY_BUFFER, 0, sizeof cut, cut);
    }
    draw_twice(GL_TRIANGLES, 9, GL_UNSIGNED_SHORT, NULL);
    glDeleteBuffers(2, buffers);
}

static void draw(int frame) {
    paint_clear(0);
    paint_use_flat((struct area){0, 0, 0.01F, 0.01F}, 0xffffff);
    glBeginQuery(GL_PRIMITIVES_GENERATED, query);
    glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    glDisable(GL_PRIMITIVE_RESTART);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, frame == 1 ? large : frame == 2 ? named : 0);
    if (frame == 1) {
        draw_twice(GL_TRIANGLE_STRIP, LARGE - 1, GL_UNSIGNED_INT, (void *)4);
    } else if (frame == 2) {
        glDisable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
        glEnable(GL_PRIMITIVE_RESTART);
        glPrimitiveRestartIndex(9);
        draw_twice(GL_TRIANGLES, 9, GL_UNSIGNED_BYTE, NULL);
    } else if (frame == 3) {
        draw_twice(GL_TRIANGLE_FAN, 9, GL_UNSIGNED_SHORT, cut);
    } else {
        draw_rewritten(frame);
    }
    glEndQuery(GL_PRIMITIVES_GENERATED);
    GLuint triangles = 0;
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &triangles);
    printf("made %u\n", triangles);
}

const struct scene scene = {set_up, draw};
