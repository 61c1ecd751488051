/* Three red stripes from a texture: in immediate mode, from a client array, and from a list. */
#define PAINT_ON_DESKTOP
#include "tests/programs/support/scene.h"

static GLuint list;

static void send_stripe(void) {
    glBegin(GL_QUADS);
    glVertex2f(0, 0);
    glVertex2f(1, 0);
    glVertex2f(1, 1);
    glVertex2f(0, 1);
    glEnd();
}

static void set_up(void) {
    glDisableVertexAttribArray(0);
    glBindBuffer(GL_ARRAY_BUFFER, 0);
    paint_new_texture(4, 4, 0xff0000);
    glEnable(GL_TEXTURE_2D);
    glMatrixMode(GL_PROJECTION);
    glOrtho(0, 3, 0, 1, -1, 1);
    glMatrixMode(GL_MODELVIEW);
    list = glGenLists(1);
    glNewList(list, GL_COMPILE);
    send_stripe();
    glEndList();
}

static void draw(int frame) {
    (void)frame;
    GLfloat corners[] = {0, 0, 1, 0, 1, 1, 0, 1};
    paint_clear(0x000080);
    glLoadIdentity();
    send_stripe();
    glTranslatef(1, 0, 0);
    glEnableClientState(GL_VERTEX_ARRAY);
    glVertexPointer(2, GL_FLOAT, 0, corners);
    glDrawArrays(GL_QUADS, 0, 4);
    glDisableClientState(GL_VERTEX_ARRAY);
    glTranslatef(1, 0, 0);
    glCallList(list);
}

const struct scene scene = {set_up, draw};
