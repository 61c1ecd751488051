// Renders off screen on an EGL device, which needs no display server.
#include "demo/window/backend.h"

#include <EGL/eglext.h>

enum {
    MAX_DEVICES = 32
};

static EGLDisplay pbuffer_open_display(struct window *window) {
    (void)window;
    PFNEGLQUERYDEVICESEXTPROC query_devices =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (!query_devices || !query_devices(MAX_DEVICES, devices, &count)) {
        warnx("a pbuffer needs an EGL driver with EGL_EXT_device_enumeration");
        return EGL_NO_DISPLAY;
    }
    for (int i = 0; i < count; i++) {
        EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL);
        if (display != EGL_NO_DISPLAY && eglInitialize(display, NULL, NULL)) {
            return display;
        }
    }
    warnx("no EGL device could be initialised (%d found)", count);
    return EGL_NO_DISPLAY;
}

static EGLSurface pbuffer_create_surface(struct window *window) {
    const EGLint attributes[] = {EGL_WIDTH, window->width, EGL_HEIGHT, window->height, EGL_NONE};
    return eglCreatePbufferSurface(window->display, window->config, attributes);
}

const struct window_backend window_pbuffer_backend = {
    .surface_type = EGL_PBUFFER_BIT,
    .open_display = pbuffer_open_display,
    .create_surface = pbuffer_create_surface,
};
