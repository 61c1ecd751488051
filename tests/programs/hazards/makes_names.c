/*
 * Makes a texture, a buffer, a renderbuffer and a framebuffer in every tenth frame, and prints
 * their names. With TEST_NAMES=own it picks the next ones itself, and with TEST_NAMES=shared a
 * second context does. Each texture is shown from then on.
 */
#include "tests/programs/support/scene.h"

#include <EGL/eglext.h>
#include <stdio.h>

enum {
    SHOWN = 8,
    FIRST_FREE = 2,
    GUESSED_PROGRAMS = 100,
};

static GLuint large;
static GLuint shown[SHOWN];
static EGLContext second;

static void set_up(void) {
    large = paint_new_texture(256, 256, 0x2060c0);
    if (scene_is_told("TEST_NAMES", "shared")) {
        const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
        second = eglCreateContext(eglGetCurrentDisplay(), EGL_NO_CONFIG_KHR, eglGetCurrentContext(),
                                  version);
    }
}

static int count_programs(void) {
    int count = 0;
    for (GLuint name = 1; name < GUESSED_PROGRAMS; name++) {
        count += glIsProgram(name);
    }
    return count;
}

static GLuint make_objects(int turn) {
    GLuint names[4] = {0};
    if (second || scene_is_told("TEST_NAMES", "own")) {
        for (size_t i = 0; i < COUNT_OF(names); i++) {
            names[i] = FIRST_FREE + (GLuint)turn;
        }
        printf("in use %d %d %d %d\n", glIsTexture(names[0]), glIsBuffer(names[1]),
               glIsRenderbuffer(names[2]), glIsFramebuffer(names[3]));
        /* A sharing context finds the programs that vhud must not delete from there. */
        int programs = count_programs();
        if (!second) {
            printf("%d programs\n", programs);
        }
    } else {
        glGenTextures(1, &names[0]);
        glGenBuffers(1, &names[1]);
        glGenRenderbuffers(1, &names[2]);
        glGenFramebuffers(1, &names[3]);
    }
    printf("names %u %u %u %u\n", names[0], names[1], names[2], names[3]);
    glBindTexture(GL_TEXTURE_2D, names[0]);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 (GLubyte[]){turn * 20, 255, 0, 255});
    glBindBuffer(GL_ARRAY_BUFFER, names[1]);
    glBindRenderbuffer(GL_RENDERBUFFER, names[2]);
    glBindFramebuffer(GL_FRAMEBUFFER, names[3]);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    return names[0];
}

static GLuint make_in_second_context(int turn) {
    EGLDisplay display = eglGetCurrentDisplay();
    EGLSurface surface = eglGetCurrentSurface(EGL_DRAW);
    EGLContext first = eglGetCurrentContext();
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, second);
    GLuint texture = make_objects(turn);
    glFinish();
    eglMakeCurrent(display, surface, surface, first);
    return texture;
}

static void draw(int frame) {
    if (frame % 10 == 0) {
        int turn = frame / 10 - 1;
        shown[turn % SHOWN] = second ? make_in_second_context(turn) : make_objects(turn);
    }
    paint_clear(0);
    paint_texture((struct area){0, 0, 0.5F, 0.5F}, large);
    for (size_t i = 0; i < SHOWN && shown[i]; i++) {
        paint_texture((struct area){(GLfloat)i / SHOWN, 0.5F, 0.1F, 0.2F}, shown[i]);
    }
}

const struct scene scene = {set_up, draw};
