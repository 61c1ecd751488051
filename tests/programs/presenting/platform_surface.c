/*
 * Usage: platform_surface linear|srgb. Two X11 surfaces inside one top-level window, made through
 * EGL_EXT_platform_base and drawn in turn by one context until the app is ended.
 */
#include "tests/programs/support/observe.h"
#include "tests/programs/support/paint.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <X11/Xlib.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define EXTENSION(type, name) ((type)eglGetProcAddress(name))

enum {
    WIDTH = 400,
    HEIGHT = 600,
    FRAMES_PRINTED = 8,
};

int main(int argc, char **argv) {
    Display *x11 = XOpenDisplay(NULL);
    Window top = XCreateSimpleWindow(x11, DefaultRootWindow(x11), 0, 0, 2 * WIDTH, HEIGHT, 0, 0, 0);
    XStoreName(x11, top, "two surfaces");
    EGLDisplay display = EXTENSION(PFNEGLGETPLATFORMDISPLAYEXTPROC,
                                   "eglGetPlatformDisplayEXT")(EGL_PLATFORM_X11_EXT, x11, NULL);
    eglInitialize(display, NULL, NULL);
    const EGLint wanted[] = {EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT, EGL_NONE};
    const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
    const EGLint srgb[] = {EGL_GL_COLORSPACE, EGL_GL_COLORSPACE_SRGB, EGL_NONE};
    EGLConfig config;
    eglChooseConfig(display, wanted, &config, 1, &(EGLint){0});
    EGLContext context = eglCreateContext(display, config, NULL, version);
    EGLSurface surfaces[2];
    for (int i = 0; i < 2; i++) {
        Window window = XCreateSimpleWindow(x11, top, i * WIDTH, 0, WIDTH, HEIGHT, 0, 0, 0);
        XSync(x11, False);
        surfaces[i] = EXTENSION(PFNEGLCREATEPLATFORMWINDOWSURFACEEXTPROC,
                                "eglCreatePlatformWindowSurfaceEXT")(
            display, config, &window, strcmp(argv[argc - 1], "srgb") == 0 ? srgb : NULL);
    }
    XMapSubwindows(x11, top);
    XMapWindow(x11, top);
    XSync(x11, False);
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (int frame = 0;; frame++) {
        eglMakeCurrent(display, surfaces[frame % 2], surfaces[frame % 2], context);
        if (frame == 0) {
            paint_set_up();
        }
        paint_clear(0x808080);
        for (int i = 0; i <= frame % 2; i++) {
            paint_fill((struct area){0, 0.8F, 0.1F, 0.1F}, 0xffffff);
        }
        if (frame < FRAMES_PRINTED) {
            printf("frame %d pixels %08x\n", frame + 1, observe_pixels(WIDTH, HEIGHT));
        }
        eglSwapBuffers(display, surfaces[frame % 2]);
        usleep(5000);
    }
}
