/* Fixed-function state that each frame takes over from the last, and lists that change it. */
#define PAINT_ON_DESKTOP
#include "tests/programs/support/scene.h"

static GLuint list;

static void set_up(void) {
    glDisableVertexAttribArray(0);
    glBindBuffer(GL_ARRAY_BUFFER, 0);
    paint_new_texture(4, 4, 0xffc080);
    glEnable(GL_LIGHT0);
    glPushMatrix();
    list = glGenLists(1);
    glNewList(list, GL_COMPILE);
    glRectf(-0.2F, -0.2F, 0.2F, 0.2F);
    glTranslatef(0.03F, 0, 0);
    glEndList();
}

static void draw_lit(int frame) {
    static const GLfloat corners[][2] = {{-0.9F, -0.9F}, {-0.3F, -0.9F}, {-0.6F, -0.3F}};
    glPushAttrib(GL_ENABLE_BIT);
    glPushClientAttrib(GL_CLIENT_VERTEX_ARRAY_BIT);
    glEnable(GL_LIGHTING);
    glEnable(GL_TEXTURE_2D);
    glEnableClientState(GL_VERTEX_ARRAY);
    glVertexPointer(2, GL_FLOAT, 0, corners);
    glBegin(GL_TRIANGLES);
    for (GLint i = 0; i < 3; i++) {
        glArrayElement(i);
    }
    glEnd();
    glPopClientAttrib();
    glPopAttrib();
    glLightfv(GL_LIGHT0, GL_DIFFUSE, (GLfloat[]){1, (GLfloat)frame / 8, 0, 1});
    glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, frame % 2 ? GL_MODULATE : GL_ADD);
}

static void draw(int frame) {
    paint_clear(0x202020);
    glCallList(list);
    draw_lit(frame);
    glPushMatrix();
    glScalef(0.5F, 0.5F, 1);
    glEnable(GL_ALPHA_TEST);
    glAlphaFunc(GL_NEVER, 0);
    glRectf(-1, -1, 1, 1);
    glDisable(GL_ALPHA_TEST);
    glCallList(list);
    glPopMatrix();
    glRotatef(3, 0, 0, 1);
    glColor3f(0, (GLfloat)frame / 8, 1);
    glWindowPos2i(frame, 2);
    glBitmap(8, 2, 0, 0, 0, 0, (const GLubyte[8]){0xf0, 0, 0, 0, 0x0f});
}

const struct scene scene = {set_up, draw};
