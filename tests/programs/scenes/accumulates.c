/* Each frame builds on the last: in a target that is never cleared, in depth, and in a uniform. */
#include "tests/programs/support/scene.h"

static GLuint textures[2];
static GLuint framebuffers[2];
static GLuint lagging;

static void set_up(void) {
    for (int i = 0; i < 2; i++) {
        textures[i] = paint_new_texture(64, 64, 0x100000);
        framebuffers[i] = paint_new_framebuffer(textures[i]);
    }
    GLuint depth;
    glGenRenderbuffers(1, &depth);
    glBindRenderbuffer(GL_RENDERBUFFER, depth);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT16, 64, 64);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depth);
    glClear(GL_DEPTH_BUFFER_BIT);
    lagging = paint_program(NULL, NULL);
    glBlendFunc(GL_ONE, GL_ONE);
}

static void draw(int frame) {
    glViewport(0, 0, 64, 64);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[frame % 2]);
    glEnable(GL_BLEND);
    paint_texture((struct area){0, 0, 0.5F, 1}, textures[!(frame % 2)]);
    paint_fill(WHOLE_AREA, 0x000408);
    glDisable(GL_BLEND);

    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glViewport(0, 0, scene_width, scene_height);
    paint_texture(WHOLE_AREA, textures[frame % 2]);
    paint_quad(lagging, (struct area){0.9F, 0.9F, 0.1F, 0.1F});
    glUniform3f(glGetUniformLocation(lagging, "ink"), frame / 16.0F, 1, 0);
}

const struct scene scene = {set_up, draw};
