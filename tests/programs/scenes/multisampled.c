/* Slanted edges in a multisampled window, and in a multisampled target that is resolved. */
#include "tests/programs/support/scene.h"

static GLuint texture;
static GLuint resolved;
static GLuint sampled;

static void set_up(void) {
    texture = paint_new_texture(64, 64, 0);
    resolved = paint_new_framebuffer(texture);
    sampled = paint_new_framebuffer(0);
    GLuint samples;
    glGenRenderbuffers(1, &samples);
    glBindRenderbuffer(GL_RENDERBUFFER, samples);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, 4, GL_RGBA8, 64, 64);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, samples);
}

static void draw_slant(int frame) {
    paint_clear(0x202020);
    paint_use_flat((struct area){0, 0, 1, 0.5F + frame / 32.0F}, 0xffc000);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void draw(int frame) {
    glBindFramebuffer(GL_FRAMEBUFFER, sampled);
    glViewport(0, 0, 64, 64);
    draw_slant(frame);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved);
    glBlitFramebuffer(0, 0, 64, 64, 0, 0, 64, 64, GL_COLOR_BUFFER_BIT, GL_NEAREST);

    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glViewport(0, 0, scene_width, scene_height);
    draw_slant(frame);
    paint_texture((struct area){0.5F, 0.5F, 0.5F, 0.5F}, texture);
}

const struct scene scene = {set_up, draw, .samples = 4};
