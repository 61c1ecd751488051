// What a window system provides to window.c. Wayland and X11 are modules loaded on demand, so that
// a program still starts on a machine without their libraries.
#pragma once

#include "demo/window/window.h"

#include <err.h>
#include <stddef.h>

struct window {
    struct window_options options;
    const struct window_backend *backend;
    // Zeroed storage of the back end's native_size.
    void *native;
    EGLDisplay display;
    EGLConfig config;
    EGLSurface surface;
    EGLContext context;
    int width;
    int height;
    bool closed;
};

struct window_backend {
    size_t native_size;
    EGLint surface_type;
    // Prints the cause if it returns EGL_NO_DISPLAY.
    EGLDisplay (*open_display)(struct window *window);
    EGLSurface (*create_surface)(struct window *window);
    // Optional. Updates the window's size and closed flag, and reports keys.
    void (*poll)(struct window *window);
    // Optional. Runs after eglTerminate, however far the set-up got.
    void (*close)(struct window *window);
};

extern const struct window_backend window_pbuffer_backend;

// The one symbol that a module exports.
__attribute__((visibility("default"))) extern const struct window_backend window_module_backend;

static inline void window_report_key(const struct window *window, int key, bool pressed) {
    if (window->options.on_key) {
        window->options.on_key(window->options.user_data, key, pressed);
    }
}

static inline void window_report_pointer(const struct window *window, int x, int y, int button,
                                         bool pressed) {
    if (window->options.on_pointer) {
        window->options.on_pointer(window->options.user_data, x, y, button, pressed);
    }
}

static inline EGLDisplay window_get_platform_display(EGLenum platform, void *native_display) {
    EGLDisplay display = eglGetPlatformDisplay(platform, native_display, NULL);
    if (display == EGL_NO_DISPLAY) {
        warnx("no EGL driver supports this window system (EGL error 0x%x)", eglGetError());
    }
    return display;
}
