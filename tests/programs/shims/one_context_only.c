#include "tests/programs/shims/shim.h"

#include <EGL/egl.h>

EGLContext eglCreateContext(EGLDisplay display, EGLConfig config, EGLContext shared,
                            const EGLint *attributes) {
    static int contexts;
    return contexts++ ? EGL_NO_CONTEXT
                      : REAL(eglCreateContext)(display, config, shared, attributes);
}
