/*
 * Every frame is the same, in a way that the tests have counted, but that the fourth also makes
 * objects and the sixth deletes them. TEST_GROUPS=yes adds debug groups.
 */
#include "tests/programs/support/scene.h"

#include <stdio.h>

static GLuint programs[2];
static GLuint textures[2];
static GLuint buffer;
static GLuint framebuffer;
static GLuint passing_texture;
static GLuint passing_renderbuffer;
static bool has_groups;

static void set_up(void) {
    has_groups = scene_is_told("TEST_GROUPS", "yes");
    programs[0] = paint_program(NULL, NULL);
    programs[1] = paint_program(NULL, NULL);
    textures[0] = paint_new_texture(256, 256, 0xff0000);
    glGenerateMipmap(GL_TEXTURE_2D);
    glObjectLabel(GL_TEXTURE, textures[0], -1, "brick wall");
    textures[1] = paint_new_texture(32, 32, 0x00ff00);
    framebuffer = paint_new_framebuffer(textures[1]);
    glObjectLabel(GL_FRAMEBUFFER, framebuffer, -1, "mirror");
    buffer = paint_new_buffer(GL_ARRAY_BUFFER, 1000, NULL);
    /* Refused, so it holds nothing. */
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1 << 20, 1 << 20, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    printf("error %x\n", glGetError());
}

static void make_objects(void) {
    glGenTextures(1, &passing_texture);
    glBindTexture(GL_TEXTURE_CUBE_MAP, passing_texture);
    glTexStorage2D(GL_TEXTURE_CUBE_MAP, 2, GL_RGBA16F, 8, 8);
    glGenRenderbuffers(1, &passing_renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, passing_renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, 4, GL_DEPTH_COMPONENT16, 10, 10);
    paint_program(NULL, NULL);
}

static void begin_pass(const char *name, GLuint target) {
    if (has_groups) {
        glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, name);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, target);
    glClear(GL_COLOR_BUFFER_BIT);
}

static void end_pass(void) {
    if (has_groups) {
        glPopDebugGroup();
    }
}

static void draw(int frame) {
    static GLubyte bytes[400];
    if (frame == 4) {
        make_objects();
    } else if (frame == 6) {
        glDeleteTextures(1, &passing_texture);
        glDeleteRenderbuffers(1, &passing_renderbuffer);
    }
    begin_pass("reflection", framebuffer);
    glUseProgram(programs[0]);
    glUseProgram(programs[0]);
    glBindTexture(GL_TEXTURE_2D, textures[0]);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 5, 5, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
    glDrawArrays(GL_POINTS, 0, 7);
    glDrawArraysInstanced(GL_LINE_STRIP, 0, 5, 3);
    end_pass();

    begin_pass("main view", 0);
    glUseProgram(programs[1]);
    glBindTexture(GL_TEXTURE_2D, textures[1]);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferSubData(GL_ARRAY_BUFFER, 0, 60, bytes);
    glDepthFunc(GL_LEQUAL);
    glDrawArraysInstanced(GL_TRIANGLES, 0, 6, 2);
    glReadPixels(0, 0, 10, 10, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
    end_pass();
}

const struct scene scene = {set_up, draw};
