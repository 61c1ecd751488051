#include "demo/window/window.h"

#include "demo/window/backend.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_CONFIGS = 256
};

struct platform {
    const char *name;
    // The environment variable that makes this platform the default. The last needs none.
    const char *variable;
    const char *module;
};

static const struct platform platforms[] = {
    {"wayland", "WAYLAND_DISPLAY", "demo-window-wayland.so"},
    {"x11", "DISPLAY", "demo-window-x11.so"},
    {"pbuffer", NULL, NULL},
};
static const int platform_count = sizeof platforms / sizeof platforms[0];

const char *window_platform_name(int index) {
    return index >= 0 && index < platform_count ? platforms[index].name : NULL;
}

static bool platform_is_available(const struct platform *platform) {
    if (!platform->variable) {
        return true;
    }
    const char *value = getenv(platform->variable);
    return value && value[0] != '\0';
}

static const struct platform *platform_find(const char *name) {
    for (int i = 0; i < platform_count; i++) {
        if (name ? strcmp(name, platforms[i].name) == 0 : platform_is_available(&platforms[i])) {
            return &platforms[i];
        }
    }
    warnx("unknown platform '%s'; choose wayland, x11 or pbuffer", name);
    return NULL;
}

static const struct window_backend *platform_load(const struct platform *platform) {
    if (!platform->module) {
        return &window_pbuffer_backend;
    }
    // Never unloaded: the EGL driver may keep pointers into the window system's libraries.
    void *module = dlopen(platform->module, RTLD_NOW);
    const struct window_backend *backend = module ? dlsym(module, "window_module_backend") : NULL;
    if (!backend) {
        warnx("cannot load the %s back end: %s", platform->name, dlerror());
    }
    return backend;
}

static bool report_egl_failure(const char *action) {
    warnx("cannot %s (EGL error 0x%x)", action, eglGetError());
    return false;
}

static bool choose_config(struct window *window) {
    const struct window_options *options = &window->options;
    const EGLint es_api = options->gles_major >= 3 ? EGL_OPENGL_ES3_BIT : EGL_OPENGL_ES2_BIT;
    const EGLint api = options->gles_major ? es_api : EGL_OPENGL_BIT;
    const EGLint wanted[][2] = {
        {EGL_SURFACE_TYPE, window->backend->surface_type},
        {EGL_RENDERABLE_TYPE, api},
        {EGL_RED_SIZE, 8},
        {EGL_GREEN_SIZE, 8},
        {EGL_BLUE_SIZE, 8},
        {EGL_DEPTH_SIZE, options->depth_bits},
        {EGL_STENCIL_SIZE, options->stencil_bits},
        {EGL_SAMPLES, options->samples},
        {EGL_NONE, EGL_NONE},
    };
    EGLConfig configs[MAX_CONFIGS];
    EGLint count = 0;
    if (!eglChooseConfig(window->display, (const EGLint *)wanted, configs, MAX_CONFIGS, &count)) {
        return report_egl_failure("list the EGL configs");
    }
    // EGL sorts deeper colour first.
    for (int i = 0; i < count; i++) {
        EGLint red_bits = 0;
        eglGetConfigAttrib(window->display, configs[i], EGL_RED_SIZE, &red_bits);
        if (red_bits == 8) {
            window->config = configs[i];
            return true;
        }
    }
    warnx("no RGB8 EGL config offers GLES %d with %d depth bits, %d stencil bits and %d samples",
          options->gles_major, options->depth_bits, options->stencil_bits, options->samples);
    return false;
}

static bool set_up_egl(struct window *window) {
    window->display = window->backend->open_display(window);
    if (window->display == EGL_NO_DISPLAY) {
        return false;
    }
    const EGLenum api = window->options.gles_major ? EGL_OPENGL_ES_API : EGL_OPENGL_API;
    if (!eglInitialize(window->display, NULL, NULL) || !eglBindAPI(api)) {
        return report_egl_failure("initialise EGL");
    }
    if (!choose_config(window)) {
        return false;
    }
    window->surface = window->backend->create_surface(window);
    if (window->surface == EGL_NO_SURFACE) {
        return report_egl_failure("create the surface");
    }
    const EGLint usual[] = {EGL_CONTEXT_CLIENT_VERSION, window->options.gles_major, EGL_NONE};
    const EGLint *attributes =
        window->options.context_attributes ? window->options.context_attributes : usual;
    window->context = eglCreateContext(window->display, window->config, EGL_NO_CONTEXT, attributes);
    if (window->context == EGL_NO_CONTEXT) {
        return report_egl_failure("create the context");
    }
    if (!eglMakeCurrent(window->display, window->surface, window->surface, window->context)) {
        return report_egl_failure("make the context current");
    }
    return true;
}

struct window *window_create(const struct window_options *options) {
    const struct platform *platform = platform_find(options->platform);
    const struct window_backend *backend = platform ? platform_load(platform) : NULL;
    if (!backend) {
        return NULL;
    }
    struct window *window = calloc(1, sizeof *window + backend->native_size);
    if (!window) {
        warn("cannot create the window");
        return NULL;
    }
    window->options = *options;
    window->options.title = options->title ? options->title : "";
    window->options.buffer_scale = options->buffer_scale ? options->buffer_scale : 1;
    window->backend = backend;
    window->native = window + 1;
    window->width = options->width;
    window->height = options->height;
    if (!set_up_egl(window)) {
        window_destroy(window);
        return NULL;
    }
    return window;
}

void window_destroy(struct window *window) {
    if (!window) {
        return;
    }
    if (window->context != EGL_NO_CONTEXT) {
        if (eglGetCurrentContext() == window->context) {
            eglMakeCurrent(window->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        }
        eglDestroyContext(window->display, window->context);
    }
    if (window->surface != EGL_NO_SURFACE) {
        eglDestroySurface(window->display, window->surface);
    }
    if (window->display != EGL_NO_DISPLAY) {
        eglTerminate(window->display);
    }
    if (window->backend->close) {
        window->backend->close(window);
    }
    free(window);
}

bool window_poll(struct window *window) {
    if (window->backend->poll && !window->closed) {
        window->backend->poll(window);
    }
    return !window->closed;
}

bool window_swap(struct window *window) {
    return eglSwapBuffers(window->display, window->surface);
}

void window_size(const struct window *window, int *width, int *height) {
    *width = window->width;
    *height = window->height;
}

bool window_is_on_screen(const struct window *window) {
    return window->backend->surface_type == EGL_WINDOW_BIT;
}

EGLDisplay window_egl_display(const struct window *window) {
    return window->display;
}

EGLSurface window_egl_surface(const struct window *window) {
    return window->surface;
}

EGLContext window_egl_context(const struct window *window) {
    return window->context;
}

EGLConfig window_egl_config(const struct window *window) {
    return window->config;
}
