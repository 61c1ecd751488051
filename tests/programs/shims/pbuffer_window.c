/* Has an app's pbuffer pass for a window, so that a GPU with no display can stand for one with. */
#include "tests/programs/shims/shim.h"

#include <EGL/egl.h>

EGLSurface eglCreateWindowSurface(EGLDisplay display, EGLConfig config, EGLNativeWindowType window,
                                  const EGLint *attributes) {
    (void)window;
    return REAL(eglCreatePbufferSurface)(display, config, attributes);
}

/* The dynamic linker takes this call through whatever was preloaded above. */
EGLSurface eglCreatePbufferSurface(EGLDisplay display, EGLConfig config, const EGLint *attributes) {
    return eglCreateWindowSurface(display, config, 0, attributes);
}

EGLBoolean eglQuerySurface(EGLDisplay display, EGLSurface surface, EGLint name, EGLint *value) {
    static __typeof__(eglQuerySurface) *query;
    query = query ? query : REAL(eglQuerySurface);
    EGLBoolean is_known = query(display, surface, name, value);
    if (name == EGL_SWAP_BEHAVIOR) {
        *value = EGL_BUFFER_DESTROYED;
    }
    return is_known;
}
