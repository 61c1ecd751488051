/* Each frame draws in another way. It prints the draws and triangles that it should count as. */
#include "tests/programs/support/scene.h"

#include <stdio.h>

#define SHORTS GL_UNSIGNED_SHORT

static void set_up(void) {
    static const GLushort indices[600];
    static const GLuint indirect[5] = {30, 1};
    GLuint arrays;
    glGenVertexArrays(1, &arrays);
    glBindVertexArray(arrays);
    paint_bind_square();
    paint_new_buffer(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices);
    paint_new_buffer(GL_DRAW_INDIRECT_BUFFER, sizeof indirect, indirect);
    paint_use_flat(WHOLE_AREA, 0x336699);
}

static const char *draw_in_way(int way) {
    static const GLsizei counts[] = {3, 6, 9};
    static const GLint firsts[3];
    static const void *const offsets[3];
    switch (way) {
    case 1:
        glDrawArrays(GL_TRIANGLES, 0, 301);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 12);
        glDrawArrays(GL_TRIANGLE_FAN, 0, 7);
        return "3 115";
    case 2:
        glDrawArrays(GL_POINTS, 0, 30);
        glDrawArrays(GL_LINE_STRIP, 0, 30);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 2);
        return "3 0";
    case 3:
        glDrawElements(GL_TRIANGLES, 60, SHORTS, NULL);
        glDrawRangeElements(GL_TRIANGLES, 0, 0, 9, SHORTS, NULL);
        return "2 23";
    case 4:
        glDrawArraysInstanced(GL_TRIANGLES, 0, 6, 50);
        glDrawElementsInstanced(GL_TRIANGLE_STRIP, 5, SHORTS, NULL, 7);
        glDrawArraysInstanced(GL_TRIANGLES, 0, 6, 0);
        return "3 121";
    case 5:
        glDrawElementsBaseVertex(GL_TRIANGLES, 6, SHORTS, NULL, 1);
        glDrawRangeElementsBaseVertex(GL_TRIANGLES, 0, 0, 9, SHORTS, NULL, 1);
        glDrawElementsInstancedBaseVertex(GL_TRIANGLES, 3, SHORTS, NULL, 10, 1);
        return "3 15";
    case 6:
        SCENE_EXTENSION(glMultiDrawArraysEXT)(GL_TRIANGLES, firsts, counts, 3);
        SCENE_EXTENSION(glMultiDrawElementsEXT)(GL_TRIANGLE_STRIP, counts, SHORTS, offsets, 3);
        SCENE_EXTENSION(glDrawElementsBaseVertexOES)(GL_TRIANGLES, 3, SHORTS, NULL, 0);
        /* NVIDIA's GLES lacks one of these. */
        if (scene_is_told("TEST_GPU", "1")) {
            glGetError();
        }
        return "3 19";
    case 7:
        glDrawArraysIndirect(GL_TRIANGLES, NULL);
        glDrawElementsIndirect(GL_TRIANGLES, SHORTS, NULL);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        return "3 unknown";
    default:
        return "0 0";
    }
}

static void draw(int frame) {
    paint_clear(0x202020);
    printf("expect %s\n", draw_in_way(frame));
}

const struct scene scene = {set_up, draw};
