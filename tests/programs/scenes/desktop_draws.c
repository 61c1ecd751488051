/* As ways_to_draw, for what only desktop GL has. */
#define PAINT_ON_DESKTOP
#include "tests/programs/support/scene.h"

#include <stdio.h>

static GLuint lists;

static void send_vertices(int count) {
    for (int i = 0; i < count; i++) {
        glColor3f(1, (GLfloat)(i % 2), 0);
        glVertex2f((GLfloat)(i % 3) / 4, (GLfloat)(i % 2) / -2);
    }
}

static void draw_immediately(GLenum mode, int count) {
    glBegin(mode);
    send_vertices(count);
    glEnd();
}

enum {
    SHAPES,
    STATE_ONLY,
    NESTING,
    LOOSE_VERTICES,
    RECOMPILED,
    LIST_COUNT,
};

static void compile_lists(void) {
    lists = glGenLists(LIST_COUNT);
    glNewList(lists + SHAPES, GL_COMPILE);
    draw_immediately(GL_QUADS, 8);
    glDrawArrays(GL_TRIANGLES, 0, 9);
    glTranslatef(0.01F, 0, 0);
    glEndList();
    glNewList(lists + STATE_ONLY, GL_COMPILE);
    glShadeModel(GL_FLAT);
    glEndList();
    glNewList(lists + NESTING, GL_COMPILE);
    glCallList(lists + SHAPES);
    glCallList(lists + RECOMPILED);
    glEndList();
    glNewList(lists + LOOSE_VERTICES, GL_COMPILE);
    send_vertices(6);
    glEndList();
}

static const char *draw_legacy(int way) {
    switch (way) {
    case 1:
        compile_lists();
        draw_immediately(GL_TRIANGLES, 7);
        draw_immediately(GL_QUAD_STRIP, 8);
        draw_immediately(GL_POLYGON, 5);
        draw_immediately(GL_LINES, 4);
        glRectf(-0.5F, -0.9F, 0, -0.5F);
        return "5 13";
    case 2:
        glCallList(lists + SHAPES);
        glCallList(lists + STATE_ONLY);
        glCallList(lists + LIST_COUNT);
        glCallList(lists + NESTING);
        return "2 14";
    case 3:
        glNewList(lists + RECOMPILED, GL_COMPILE_AND_EXECUTE);
        draw_immediately(GL_TRIANGLE_FAN, 12);
        glEndList();
        glCallList(lists + NESTING);
        return "2 27";
    case 4:
        glListBase(lists);
        glCallLists(3, GL_UNSIGNED_BYTE, (GLubyte[]){SHAPES, STATE_ONLY, SHAPES});
        glDeleteLists(lists + SHAPES, 1);
        glCallList(lists + NESTING);
        return "2 24";
    default:
        glBegin(GL_TRIANGLES);
        glCallList(lists + LOOSE_VERTICES);
        glArrayElement(0);
        glVertexAttrib2f(1, 0, 0);
        glVertexAttrib2f(0, 0, 0);
        glVertex3dv((GLdouble[3]){0});
        glEnd();
        return "1 3";
    }
}

static const char *draw_modern(int way) {
    static const GLsizei counts[] = {3, 6};
    static const GLint zeros[2];
    static const void *const offsets[2];
    switch (way) {
    case 6:
        glDrawArrays(GL_QUADS, 0, 8);
        glMultiDrawArrays(GL_TRIANGLES, zeros, counts, 2);
        glMultiDrawElementsBaseVertex(GL_TRIANGLES, counts, GL_UNSIGNED_SHORT, offsets, 2, zeros);
        return "3 10";
    case 7:
        glDrawArraysInstancedBaseInstance(GL_TRIANGLES, 0, 3, 5, 1);
        SCENE_EXTENSION(glDrawArraysInstancedARB)(GL_TRIANGLES, 0, 6, 2);
        SCENE_EXTENSION(glDrawRangeElementsEXT)(GL_TRIANGLES, 0, 0, 3, GL_UNSIGNED_SHORT, NULL);
        return "3 10";
    default:
        glMultiDrawArraysIndirect(GL_TRIANGLES, NULL, 2, 0);
        return "1 unknown";
    }
}

static void set_up(void) {
    static const GLuint zeros[16];
    paint_new_buffer(GL_ELEMENT_ARRAY_BUFFER, sizeof zeros, zeros);
    paint_new_buffer(GL_DRAW_INDIRECT_BUFFER, sizeof zeros, zeros);
}

static void draw(int frame) {
    paint_clear(0x202020);
    printf("expect %s\n", frame <= 5 ? draw_legacy(frame) : draw_modern(frame));
    GLfloat matrix[16];
    glGetFloatv(GL_MODELVIEW_MATRIX, matrix);
    printf("moved %g\n", matrix[12]);
}

const struct scene scene = {set_up, draw};
