/* A texture and a buffer are each drawn with, rewritten, and drawn with again. */
#include "tests/programs/support/scene.h"

static GLuint texture;
static GLuint buffer;

static void set_up(void) {
    static const GLfloat corners[] = {0, 0, 1, 0, 0, 1};
    texture = paint_new_texture(2, 2, 0x804020);
    buffer = paint_new_buffer(GL_ARRAY_BUFFER, sizeof corners, corners);
}

static void draw_triangle(float x) {
    paint_use_flat((struct area){x, 0.5F, 0.3F, 0.5F}, 0xffffff);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void draw(int frame) {
    paint_clear(0);
    paint_bind_square();
    paint_texture((struct area){0, 0, 0.3F, 0.5F}, texture);
    GLubyte texel[4] = {frame * 20, 0, 255, 255};
    glTexSubImage2D(GL_TEXTURE_2D, 0, frame % 2, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, texel);
    paint_texture((struct area){0.3F, 0, 0.3F, 0.5F}, texture);

    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    draw_triangle(0);
    GLfloat x = frame / 16.0F;
    glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof x, &x);
    draw_triangle(0.3F);
    GLfloat corners[] = {0, x, 1, 0, x, 1};
    glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STREAM_DRAW);
    draw_triangle(0.6F);
}

const struct scene scene = {set_up, draw};
