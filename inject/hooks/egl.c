/* EGL. Each hook leaves eglGetError as the app's own call did. */
#include "inject/egl/objects.h"
#include "inject/hooks/tables.h"
#include "inject/session/capture.h"
#include "inject/session/session.h"

#include <errno.h>

static EGLDisplay hook_eglGetDisplay(EGLNativeDisplayType native) {
    EGLDisplay display = EGL(eglGetDisplay)(native);
    if (display) {
        egl_objects_add_display(display, native_guess_kind((void *)native), (void *)native);
    }
    return display;
}

static EGLDisplay note_platform_display(EGLDisplay display, EGLenum platform, void *native) {
    static const EGLenum platforms[] = {
        [NATIVE_WAYLAND] = EGL_PLATFORM_WAYLAND_KHR,
        [NATIVE_XLIB] = EGL_PLATFORM_X11_KHR,
        [NATIVE_XCB] = EGL_PLATFORM_XCB_EXT,
    };
    enum native_kind kind = COUNT_OF(platforms) - 1;
    while (kind != NATIVE_NONE && platforms[kind] != platform) {
        kind--;
    }
    if (display) {
        egl_objects_add_display(display, kind, native);
    }
    return display;
}

static EGLDisplay hook_eglGetPlatformDisplay(EGLenum platform, void *native,
                                             const EGLAttrib *attributes) {
    return note_platform_display(EGL(eglGetPlatformDisplay)(platform, native, attributes), platform,
                                 native);
}

static EGLDisplay hook_eglGetPlatformDisplayEXT(EGLenum platform, void *native,
                                                const EGLint *attributes) {
    return note_platform_display(EGL(eglGetPlatformDisplayEXT)(platform, native, attributes),
                                 platform, native);
}

static EGLBoolean hook_eglTerminate(EGLDisplay display) {
    egl_objects_remove(display, NULL);
    return EGL(eglTerminate)(display);
}

static EGLContext hook_eglCreateContext(EGLDisplay display, EGLConfig config, EGLContext shared,
                                        const EGLint *attributes) {
    EGLContext context = EGL(eglCreateContext)(display, config, shared, attributes);
    bool reports_no_errors = false;
    for (const EGLint *pair = attributes; context && pair && pair[0] != EGL_NONE; pair += 2) {
        reports_no_errors |= pair[0] == EGL_CONTEXT_OPENGL_NO_ERROR_KHR && pair[1];
    }
    if (context) {
        egl_objects_add_context(display, context, shared, reports_no_errors);
    }
    return context;
}

static EGLBoolean hook_eglDestroyContext(EGLDisplay display, EGLContext context) {
    if (context) {
        egl_objects_remove(display, context);
    }
    return EGL(eglDestroyContext)(display, context);
}

static EGLSurface note_window(EGLSurface surface, EGLDisplay display, const void *native,
                              bool is_pointer) {
    if (surface) {
        egl_objects_add_window(display, surface, native, is_pointer);
    }
    return surface;
}

static EGLSurface hook_eglCreateWindowSurface(EGLDisplay display, EGLConfig config,
                                              EGLNativeWindowType native,
                                              const EGLint *attributes) {
    return note_window(EGL(eglCreateWindowSurface)(display, config, native, attributes), display,
                       gl_offset_pointer((GLintptr)native), false);
}

static EGLSurface hook_eglCreatePlatformWindowSurface(EGLDisplay display, EGLConfig config,
                                                      void *native, const EGLAttrib *attributes) {
    return note_window(EGL(eglCreatePlatformWindowSurface)(display, config, native, attributes),
                       display, native, true);
}

static EGLSurface hook_eglCreatePlatformWindowSurfaceEXT(EGLDisplay display, EGLConfig config,
                                                         void *native, const EGLint *attributes) {
    return note_window(EGL(eglCreatePlatformWindowSurfaceEXT)(display, config, native, attributes),
                       display, native, true);
}

static EGLBoolean hook_eglDestroySurface(EGLDisplay display, EGLSurface surface) {
    if (surface) {
        egl_objects_remove(display, surface);
    }
    return EGL(eglDestroySurface)(display, surface);
}

static EGLBoolean hook_eglMakeCurrent(EGLDisplay display, EGLSurface draw, EGLSurface read,
                                      EGLContext context) {
    if (context != egl_binding.context || draw != egl_binding.draw) {
        capture_before_switch();
    }
    if (!EGL(eglMakeCurrent)(display, draw, read, context)) {
        return EGL_FALSE;
    }
    egl_objects_bind((struct egl_binding){display, draw, read, context});
    if (context) {
        session_start();
    }
    return EGL_TRUE;
}

static EGLBoolean hook_eglReleaseThread(void) {
    capture_before_switch();
    egl_objects_bind((struct egl_binding){0});
    return EGL(eglReleaseThread)();
}

static EGLBoolean hook_eglSwapInterval(EGLDisplay display, EGLint interval) {
    EGLBoolean is_set = EGL(eglSwapInterval)(display, interval);
    struct egl_surface *surface = egl_objects_current_surface(egl_binding.draw);
    if (is_set && surface) {
        surface->swap_interval = interval;
    }
    return is_set;
}

/* A library below vhud may present again from inside the present. */
static THREAD_LOCAL bool is_presenting;

static struct surface *begin_present(EGLSurface handle) {
    struct egl_surface *surface = is_presenting ? NULL : egl_objects_current_surface(handle);
    if (!surface) {
        return NULL;
    }
    int app_errno = errno;
    is_presenting = true;
    session_before_present();
    errno = app_errno;
    return &surface->surface;
}

static EGLBoolean end_present(const struct surface *surface, EGLBoolean succeeded) {
    if (surface) {
        int app_errno = errno;
        session_after_present(succeeded);
        is_presenting = false;
        errno = app_errno;
    }
    return succeeded;
}

static EGLBoolean hook_eglSwapBuffers(EGLDisplay display, EGLSurface handle) {
    const struct surface *surface = begin_present(handle);
    return end_present(surface, EGL(eglSwapBuffers)(display, handle));
}

/* No rectangles means all of it, which the HUD needs on this frame and on the one that erases it.
 */
static EGLBoolean swap_with_damage(PFNEGLSWAPBUFFERSWITHDAMAGEKHRPROC swap, EGLDisplay display,
                                   EGLSurface handle, const EGLint *rectangles, EGLint count) {
    const struct surface *surface = begin_present(handle);
    bool is_whole = surface && count > 0 && rectangles && overlay_has_marked(surface, 2);
    return end_present(surface, swap(display, handle, rectangles, is_whole ? 0 : count));
}

static EGLBoolean hook_eglSwapBuffersWithDamageKHR(EGLDisplay display, EGLSurface handle,
                                                   const EGLint *rectangles, EGLint count) {
    return swap_with_damage(EGL(eglSwapBuffersWithDamageKHR), display, handle, rectangles, count);
}

static EGLBoolean hook_eglSwapBuffersWithDamageEXT(EGLDisplay display, EGLSurface handle,
                                                   const EGLint *rectangles, EGLint count) {
    return swap_with_damage(EGL(eglSwapBuffersWithDamageEXT), display, handle, rectangles, count);
}

/* Drawing outside the region is undefined, and any frame may turn out to need the HUD. */
static EGLBoolean hook_eglSetDamageRegionKHR(EGLDisplay display, EGLSurface handle,
                                             EGLint *rectangles, EGLint count) {
    const struct egl_surface *surface = egl_objects_current_surface(handle);
    bool is_whole = surface && count > 0 &&
                    (!surface->surface.history.added || overlay_has_marked(&surface->surface, 1));
    return EGL(eglSetDamageRegionKHR)(display, handle, rectangles, is_whole ? 0 : count);
}

/* A buffer that the HUD was drawn on has no usable age, so the app repaints all of it. */
static EGLBoolean hook_eglQuerySurface(EGLDisplay display, EGLSurface handle, EGLint attribute,
                                       EGLint *value) {
    EGLBoolean is_answered = EGL(eglQuerySurface)(display, handle, attribute, value);
    const struct egl_surface *surface = egl_objects_current_surface(handle);
    if (is_answered && surface && attribute == EGL_BUFFER_AGE_EXT &&
        !surface->surface.keeps_contents && overlay_has_marked(&surface->surface, *value)) {
        *value = 0;
    }
    return is_answered;
}

static gl_function hook_eglGetProcAddress(const char *name) {
    return (gl_function)hooks_substitute(name, (void *)EGL(eglGetProcAddress)(name), CALLER);
}

#define HOOKS(X)                                                                                   \
    X(eglCreateContext)                                                                            \
    X(eglCreatePlatformWindowSurface)                                                              \
    X(eglCreatePlatformWindowSurfaceEXT)                                                           \
    X(eglCreateWindowSurface)                                                                      \
    X(eglDestroyContext)                                                                           \
    X(eglDestroySurface)                                                                           \
    X(eglGetDisplay)                                                                               \
    X(eglGetPlatformDisplay)                                                                       \
    X(eglGetPlatformDisplayEXT)                                                                    \
    X(eglGetProcAddress)                                                                           \
    X(eglMakeCurrent)                                                                              \
    X(eglQuerySurface)                                                                             \
    X(eglReleaseThread)                                                                            \
    X(eglSetDamageRegionKHR)                                                                       \
    X(eglSwapBuffers)                                                                              \
    X(eglSwapBuffersWithDamageEXT)                                                                 \
    X(eglSwapBuffersWithDamageKHR)                                                                 \
    X(eglSwapInterval)                                                                             \
    X(eglTerminate)

HOOKS(HOOK_EXPORT)
const struct hook egl_hooks[] = {HOOKS(HOOK_ROW){NULL}};
