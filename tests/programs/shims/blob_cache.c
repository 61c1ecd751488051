/* A driver with EGL_ANDROID_blob_cache, which also opens a library for each new context. */
#include "tests/programs/shims/shim.h"

#define EGL_EGLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES2/gl2.h>
#include <string.h>

static EGLSetBlobFuncANDROID set_blob;
static EGLGetBlobFuncANDROID get_blob;

void eglSetBlobCacheFuncsANDROID(EGLDisplay display, EGLSetBlobFuncANDROID set,
                                 EGLGetBlobFuncANDROID get) {
    (void)display;
    set_blob = set;
    get_blob = get;
}

void glLinkProgram(GLuint program) {
    static __typeof__(glLinkProgram) *link;
    link = link ? link : REAL(glLinkProgram);
    if (get_blob && !get_blob("key", 3, NULL, 0)) {
        set_blob("key", 3, "value", 5);
    }
    link(program);
}

EGLContext eglCreateContext(EGLDisplay display, EGLConfig config, EGLContext shared,
                            const EGLint *attributes) {
    dlopen("libc.so.6", RTLD_NOW);
    return REAL(eglCreateContext)(display, config, shared, attributes);
}

__eglMustCastToProperFunctionPointerType eglGetProcAddress(const char *name) {
    static __typeof__(eglGetProcAddress) *get_address;
    get_address = get_address ? get_address : REAL(eglGetProcAddress);
    if (strstr(name, "Blob")) {
        return (__eglMustCastToProperFunctionPointerType)dlsym(RTLD_DEFAULT, name);
    }
    return get_address(name);
}
