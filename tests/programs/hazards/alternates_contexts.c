/* Two contexts that share their objects take turns to draw a frame, always with one program. */
#include "tests/programs/support/scene.h"

#include <EGL/eglext.h>

static EGLContext contexts[2];

static void set_up(void) {
    const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 3, EGL_NONE};
    contexts[0] = eglGetCurrentContext();
    contexts[1] = eglCreateContext(eglGetCurrentDisplay(), EGL_NO_CONFIG_KHR, contexts[0], version);
}

static void draw(int frame) {
    EGLSurface surface = eglGetCurrentSurface(EGL_DRAW);
    eglMakeCurrent(eglGetCurrentDisplay(), surface, surface, contexts[frame % 2]);
    paint_clear(0);
    paint_bind_square();
    paint_fill((struct area){0, 0, 0.5F, 0.5F}, 0x2060c0);
}

const struct scene scene = {set_up, draw};
