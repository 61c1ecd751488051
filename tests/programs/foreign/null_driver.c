/*
 * A libEGL.so.1 that draws nothing, for processors that have no real driver here. It prints what
 * reaches it, and offers one context.
 */
#include <EGL/egl.h>
#include <GLES2/gl2.h>
#include <stdio.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#pragma GCC diagnostic ignored "-Wunused-parameter"

static char handles[4];

static EGLBoolean query_devices(EGLint most, void **devices, EGLint *count) {
    *devices = &handles[0];
    *count = 1;
    return EGL_TRUE;
}

EGLDisplay eglGetPlatformDisplay(EGLenum platform, void *native, const EGLAttrib *attributes) {
    return &handles[1];
}

EGLBoolean eglInitialize(EGLDisplay display, EGLint *major, EGLint *minor) {
    return EGL_TRUE;
}

EGLBoolean eglChooseConfig(EGLDisplay display, const EGLint *wanted, EGLConfig *configs,
                           EGLint most, EGLint *count) {
    return query_devices(most, configs, count);
}

EGLSurface eglCreatePbufferSurface(EGLDisplay display, EGLConfig config, const EGLint *attributes) {
    return &handles[2];
}

EGLContext eglCreateContext(EGLDisplay display, EGLConfig config, EGLContext shared,
                            const EGLint *attributes) {
    return &handles[3];
}

EGLBoolean eglMakeCurrent(EGLDisplay display, EGLSurface draw, EGLSurface read,
                          EGLContext context) {
    return EGL_TRUE;
}

EGLBoolean eglSwapBuffers(EGLDisplay display, EGLSurface surface) {
    return surface == &handles[2];
}

void glClear(GLbitfield mask) {
    printf("the driver clears %x\n", mask);
}

void glDrawArrays(GLenum mode, GLint first, GLsizei count) {
    printf("the driver draws %x %d %d\n", mode, first, count);
}

/* These are silent, so that they can be timed. */
void glUniform1f(GLint location, GLfloat value) {
}

void glBindTexture(GLenum target, GLuint texture) {
}

void glDrawElements(GLenum mode, GLsizei count, GLenum type, const void *indices) {
}

/* No gl.xml has it. Its arguments fill every register that can hold one, and spill to the stack. */
double glMixTomorrowEXT(int a, int b, int c, int d, int e, int f, int g, int h, long long i,
                        float j, double k, double l, double m, double n, double o, double p,
                        double q, double r) {
    printf("the driver mixes %d %d %d %d %d %d %d %d %lld", a, b, c, d, e, f, g, h, i);
    printf(" %g %g %g %g %g %g %g %g %g\n", j, k, l, m, n, o, p, q, r);
    return j + r;
}

const GLubyte *glGetString(GLenum name) {
    return (const GLubyte *)(name == GL_VERSION ? "OpenGL ES 2.0" : "");
}

__eglMustCastToProperFunctionPointerType eglGetProcAddress(const char *name) {
#define ROW(function)                                                                              \
    { #function, function }
    static const struct {
        const char *name;
        void *function;
    } rows[] = {
        {"eglQueryDevicesEXT", query_devices},
        ROW(eglGetProcAddress),
        ROW(eglGetPlatformDisplay),
        ROW(eglInitialize),
        ROW(eglChooseConfig),
        ROW(eglCreatePbufferSurface),
        ROW(eglCreateContext),
        ROW(eglMakeCurrent),
        ROW(eglSwapBuffers),
        ROW(glClear),
        ROW(glDrawArrays),
        ROW(glUniform1f),
        ROW(glBindTexture),
        ROW(glDrawElements),
        ROW(glGetString),
        ROW(glMixTomorrowEXT),
    };
    for (size_t i = 0; i < sizeof rows / sizeof rows[0]; i++) {
        if (strcmp(rows[i].name, name) == 0) {
            return rows[i].function;
        }
    }
    return NULL;
}
