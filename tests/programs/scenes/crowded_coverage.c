/*
 * Draws whose pixels are hard to count, in a window of 320x240: many on one spot, one that covers
 * itself, one whose shader is not valid in later versions, and two in a multisampled target.
 */
#include "tests/programs/support/scene.h"

enum {
    SPECKS = 700,
    LAYERS = 300,
    SIDE = 64,
};

static GLuint old_fashioned;
static GLuint multisampled;
static GLuint resolved;

static void attach_multisampled(GLenum point, GLenum format) {
    GLuint renderbuffer = 0;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, 4, format, SIDE, SIDE);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, renderbuffer);
}

static void set_up(void) {
    old_fashioned = paint_program(
        "attribute vec2 corner;\n"
        "uniform vec4 area;\n"
        "void main() {\n"
        "    vec2 buffer = area.xy + corner * area.zw;\n"
        "    gl_Position = vec4(buffer * 2.0 - 1.0, 0.0, 1.0);\n"
        "}\n",
        NULL);
    resolved = paint_new_framebuffer(paint_new_texture(SIDE, SIDE, 0));
    glGenFramebuffers(1, &multisampled);
    glBindFramebuffer(GL_FRAMEBUFFER, multisampled);
    attach_multisampled(GL_COLOR_ATTACHMENT0, GL_RGBA8);
    attach_multisampled(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

static void draw_layers(void) {
    paint_use_flat((struct area){0, 0, 0.1F, 0.1F}, 0x00ff00);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, LAYERS);
}

static void draw(int frame) {
    glViewport(0, 0, scene_width, scene_height);
    paint_clear((unsigned)frame);
    glClear(GL_DEPTH_BUFFER_BIT);
    for (int i = 0; i < SPECKS; i++) {
        paint_fill((struct area){0.5F, 0.5F, (GLfloat)(1 + i % 7) / 320, 2.0F / 240}, 0xff0000);
    }
    draw_layers();
    glEnable(GL_DEPTH_TEST);
    draw_layers();
    paint_quad(old_fashioned, WHOLE_AREA);

    glBindFramebuffer(GL_FRAMEBUFFER, multisampled);
    glViewport(0, 0, SIDE, SIDE);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    paint_fill((struct area){0, 0, 0.5F, 0.5F}, 0x0000ff);
    paint_fill(WHOLE_AREA, 0xffffff);
    glDisable(GL_DEPTH_TEST);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved);
    glBlitFramebuffer(0, 0, SIDE, SIDE, 0, 0, SIDE, SIDE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

const struct scene scene = {set_up, draw};
