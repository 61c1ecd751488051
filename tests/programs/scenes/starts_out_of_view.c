/* Small draws with next to no vertex work, whose first two triangles are clipped away. */
#include "tests/programs/support/scene.h"

enum {
    DRAWS = 40
};

static const GLfloat corners[][2] = {
    {90, 90}, {91, 90}, {90, 91}, {91, 90}, {90, 91}, {91, 91},
    {0, 0},   {1, 0},   {0, 1},   {1, 0},   {0, 1},   {1, 1},
};

static void set_up(void) {
    paint_new_buffer(GL_ARRAY_BUFFER, sizeof corners, corners);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glBlendFunc(GL_ONE, GL_ONE);
    glEnable(GL_BLEND);
}

static void draw(int frame) {
    paint_clear((unsigned)frame);
    for (int i = 0; i < DRAWS; i++) {
        paint_use_flat((struct area){(GLfloat)i / 50, (GLfloat)i / 50, 0.2F, 0.2F}, 0x010203);
        glDrawArrays(GL_TRIANGLES, 0, COUNT_OF(corners));
    }
}

const struct scene scene = {set_up, draw};
