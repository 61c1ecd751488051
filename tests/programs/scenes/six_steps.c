/* Four stripes along the bottom. The last shows a 64x32 target that draws 3 and 4 fill. */
#include "tests/programs/support/scene.h"

static GLuint texture;
static GLuint framebuffer;

static void set_up(void) {
    texture = paint_new_texture(64, 32, 0);
    framebuffer = paint_new_framebuffer(texture);
}

static struct area stripe(int index) {
    return (struct area){0.25F * index, 0.5F, 0.25F, 0.5F};
}

static void draw(int frame) {
    (void)frame;
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    paint_clear(0x202020);
    paint_fill(stripe(0), 0xff0000);
    paint_fill(stripe(1), 0x00ff00);

    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, 64, 32);
    paint_clear(0x000000);
    paint_fill((struct area){0, 0, 1, 0.5F}, 0xffff00);
    paint_fill((struct area){0, 0.5F, 1, 0.5F}, 0x00ffff);

    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glViewport(0, 0, scene_width, scene_height);
    paint_fill(stripe(2), 0x0000ff);
    paint_texture(stripe(3), texture);
}

const struct scene scene = {set_up, draw};
