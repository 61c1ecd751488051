/* A draw from glBegin to glEnd, and a display list. */
#define PAINT_ON_DESKTOP
#include "tests/programs/support/scene.h"

static GLuint list;

static void draw_triangle(void) {
    glBegin(GL_TRIANGLES); /* begin */
    glVertex2f(0, 0);
    glVertex2f(1, 0);
    glVertex2f(0, 1);
    glEnd();
}

static void set_up(void) {
    list = glGenLists(1);
    glNewList(list, GL_COMPILE);
    draw_triangle();
    glEndList();
}

static void draw_list(void) {
    glCallList(list); /* list */
}

static void draw(int frame) {
    (void)frame;
    glUseProgram(0);
    draw_triangle();
    draw_list();
}

const struct scene scene = {set_up, draw};
