/* Each frame fills and shows a texture whose name it never generated, and the first one again. */
#include "tests/programs/support/scene.h"

static void draw(int frame) {
    GLubyte texel[] = {frame * 30, 0, 0, 255};
    paint_clear(0);
    glBindTexture(GL_TEXTURE_2D, frame);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, texel);
    for (int name = 1; name <= frame; name++) {
        paint_texture((struct area){name / 10.0F, 0.6F, 0.1F, 0.2F}, name);
    }
}

const struct scene scene = {.draw = draw};
