/*
 * Draws its scene to each of three targets in turn, and shows that one. With TEST_SHOW=older it
 * shows the one of the frame before.
 */
#include "tests/programs/support/observe.h"
#include "tests/programs/support/scene.h"

#include <stdio.h>

enum {
    SIDE = 16,
    TARGETS = 3,
};

static GLuint textures[TARGETS];
static GLuint framebuffers[TARGETS];

static void set_up(void) {
    for (size_t i = 0; i < TARGETS; i++) {
        textures[i] = paint_new_texture(SIDE, SIDE, 0x102030);
        framebuffers[i] = paint_new_framebuffer(textures[i]);
    }
}

static void draw(int frame) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[frame % TARGETS]);
    glViewport(0, 0, SIDE, SIDE);
    paint_clear(0x204060);
    paint_fill((struct area){(GLfloat)(frame % 4) / 4, 0, 0.25F, 1}, 0xffff00);
    printf("redrawn scene %08x\n", observe_pixels(SIDE, SIDE));

    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glViewport(0, 0, scene_width, scene_height);
    paint_clear(0x000080);
    paint_texture(WHOLE_AREA, textures[(frame - scene_is_told("TEST_SHOW", "older")) % TARGETS]);
}

const struct scene scene = {set_up, draw, .never_rests = true};
