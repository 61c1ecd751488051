/* Objects made, used and deleted within a frame, and one that each frame inherits and deletes. */
#include "tests/programs/support/scene.h"

#include <stdio.h>

static GLuint inherited;

static void draw(int frame) {
    paint_clear(0);
    paint_texture((struct area){0, 0, 0.5F, 1}, inherited);
    glDeleteTextures(1, &inherited);

    GLuint texture = paint_new_texture(16, 16, frame * 0x10);
    GLuint framebuffer = paint_new_framebuffer(texture);
    GLuint program = paint_program(NULL, NULL);
    glViewport(0, 0, 16, 16);
    paint_quad(program, (struct area){0, 0, 0.5F, 0.5F});
    glDeleteFramebuffers(1, &framebuffer);
    glViewport(0, 0, scene_width, scene_height);
    paint_texture((struct area){0.5F, 0, 0.5F, 1}, texture);
    glGenerateMipmap(GL_TEXTURE_2D);
    glDeleteTextures(1, &texture);
    glDeleteProgram(program);

    GLint bound;
    glGetIntegerv(GL_TEXTURE_BINDING_2D, &bound);
    printf("bound %d alive %d %d %d\n", bound, glIsTexture(texture), glIsFramebuffer(framebuffer),
           glIsProgram(program));
    inherited = paint_new_texture(4, 4, frame * 0x1000);
    glBindTexture(GL_TEXTURE_2D, 0);
}

const struct scene scene = {.draw = draw};
