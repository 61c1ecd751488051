#include "inject/egl/surface.h"

#include <stdlib.h>

THREAD_LOCAL struct egl_binding egl_binding;

static EGLint query(const struct egl_surface *surface, EGLint attribute) {
    EGLint value = 0;
    if (!EGL(eglQuerySurface)(surface->display, surface->handle, attribute, &value)) {
        EGL(eglGetError)();
    }
    return value;
}

static void refresh(struct surface *base) {
    struct egl_surface *surface = (struct egl_surface *)base;
    base->width = query(surface, EGL_WIDTH);
    base->height = query(surface, EGL_HEIGHT);
    base->keeps_contents =
        !surface->is_window || query(surface, EGL_SWAP_BEHAVIOR) == EGL_BUFFER_PRESERVED;
}

static EGLContext create_hud_context(const struct egl_surface *surface) {
    const EGLint same_config[] = {EGL_CONFIG_ID, query(surface, EGL_CONFIG_ID), EGL_NONE};
    EGLConfig config = NULL;
    EGL(eglChooseConfig)(surface->display, same_config, &config, 1, &(EGLint){0});
    /* Desktop GL's default context is a compatibility one, which takes the same shaders. */
    if (EGL(eglQueryAPI)() == EGL_OPENGL_API) {
        return EGL(eglCreateContext)(surface->display, config, EGL_NO_CONTEXT, NULL);
    }
    EGLContext context = EGL_NO_CONTEXT;
    for (EGLint version = 3; !context && version >= 2; version--) {
        const EGLint attributes[] = {EGL_CONTEXT_CLIENT_VERSION, version, EGL_NONE};
        context = EGL(eglCreateContext)(surface->display, config, EGL_NO_CONTEXT, attributes);
    }
    return context;
}

static bool enter_hud_context(struct surface *base, struct error *error) {
    struct egl_surface *surface = (struct egl_surface *)base;
    if (!surface->hud_context) {
        surface->hud_context = create_hud_context(surface);
    }
    if (!surface->hud_context) {
        return FAIL(error, "the driver would not make a second context (EGL error 0x%x)",
                    EGL(eglGetError)());
    }
    /* The app may have asked for no flush when its context is released. */
    gl_Flush();
    return EGL(eglMakeCurrent)(surface->display, surface->handle, surface->handle,
                               surface->hud_context) ||
           FAIL(error, "the driver would not bind a second context (EGL error 0x%x)",
                EGL(eglGetError)());
}

static void leave_hud_context(struct surface *base) {
    (void)base;
    const struct egl_binding *app = &egl_binding;
    EGL(eglMakeCurrent)(app->display, app->draw, app->read, app->context);
}

static bool swap(struct surface *base) {
    const struct egl_surface *surface = (struct egl_surface *)base;
    return EGL(eglSwapBuffers)(surface->display, surface->handle);
}

static void suspend_vsync(struct surface *base, bool is_suspended) {
    const struct egl_surface *surface = (struct egl_surface *)base;
    if (surface->is_window) {
        EGL(eglSwapInterval)(surface->display, is_suspended ? 0 : surface->swap_interval);
    }
}

static const struct surface_ops ops = {refresh, enter_hud_context, leave_hud_context, swap,
                                       suspend_vsync};

struct egl_surface *egl_surface_create(EGLDisplay display, EGLSurface handle,
                                       const struct native_window *window) {
    struct egl_surface *surface = calloc(1, sizeof *surface);
    if (surface) {
        surface->surface.ops = &ops;
        surface->surface.native = window ? *window : (struct native_window){0};
        surface->display = display;
        surface->handle = handle;
        surface->is_window = window != NULL;
        surface->swap_interval = 1;
        surface->surface.is_srgb = query(surface, EGL_GL_COLORSPACE) == EGL_GL_COLORSPACE_SRGB;
    }
    return surface;
}

void egl_surface_drop_context(struct egl_surface *surface) {
    if (surface->hud_context) {
        EGL(eglDestroyContext)(surface->display, surface->hud_context);
        surface->hud_context = EGL_NO_CONTEXT;
    }
}

void egl_surface_destroy(struct egl_surface *surface) {
    surface_finish(&surface->surface);
    free(surface);
}
