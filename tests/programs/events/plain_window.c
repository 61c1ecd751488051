#include "tests/programs/events/plain_window.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES2/gl2.h>
#include <err.h>
#include <stdio.h>
#include <unistd.h>

static EGLDisplay display;
static EGLSurface surface;

xcb_window_t plain_window_open(xcb_connection_t *connection, void *xlib_display, uint32_t events) {
    static const char title[] = "plain";
    const EGLint wanted[] = {EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT, EGL_RED_SIZE, 8, EGL_NONE};
    const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
    setvbuf(stdout, NULL, _IOLBF, 0);
    xcb_window_t window = xcb_generate_id(connection);
    xcb_window_t root = xcb_setup_roots_iterator(xcb_get_setup(connection)).data->root;
    xcb_create_window(connection, XCB_COPY_FROM_PARENT, window, root, 0, 0, 800, 600, 0,
                      XCB_WINDOW_CLASS_INPUT_OUTPUT, XCB_COPY_FROM_PARENT, XCB_CW_EVENT_MASK,
                      &events);
    xcb_change_property(connection, XCB_PROP_MODE_REPLACE, window, XCB_ATOM_WM_NAME,
                        XCB_ATOM_STRING, 8, sizeof title - 1, title);
    xcb_map_window(connection, window);
    display = xlib_display ? eglGetPlatformDisplay(EGL_PLATFORM_X11_KHR, xlib_display, NULL)
                           : eglGetPlatformDisplay(EGL_PLATFORM_XCB_EXT, connection, NULL);
    EGLConfig config;
    EGLint count = 0;
    if (!eglInitialize(display, NULL, NULL) ||
        !eglChooseConfig(display, wanted, &config, 1, &count) || !count) {
        errx(1, "no EGL config");
    }
    surface = eglCreateWindowSurface(display, config, window, NULL);
    if (!eglMakeCurrent(display, surface, surface,
                        eglCreateContext(display, config, EGL_NO_CONTEXT, version))) {
        errx(1, "no EGL context");
    }
    return window;
}

void plain_window_present(void) {
    const useconds_t rest_us = 20000;
    glClearColor(0, 0.2f, 0.3f, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    eglSwapBuffers(display, surface);
    usleep(rest_us);
}
