/*
 * Usage: looks_gl_up dlsym|proc-address|mixed. Links no GL library, and makes three draws a frame
 * through the functions that it looks up. With TEST_NEWER set, frame 5 also calls a command that
 * only foreign/null_driver.c has.
 */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES2/gl2.h>
#include <dlfcn.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static const char *way;
static void *egl;
static void *gles;

static void *look_up(const char *name) {
    static int lookups;
    void *address;
    if (strcmp(way, "dlsym") == 0 || (strcmp(way, "mixed") == 0 && lookups++ % 2)) {
        address = dlsym(name[0] == 'e' ? egl : gles, name);
    } else {
        address = ((void *(*)(const char *))dlsym(egl, "eglGetProcAddress"))(name);
    }
    if (!address) {
        errx(1, "no %s", name);
    }
    return address;
}

#define CALL(name) ((__typeof__(name) *)look_up(#name))

double glMixTomorrowEXT(int, int, int, int, int, int, int, int, long long, float, double, double,
                        double, double, double, double, double, double);

int main(int argc, char **argv) {
    way = argv[argc - 1];
    egl = dlopen("libEGL.so.1", RTLD_NOW | RTLD_LOCAL);
    gles = dlopen("libGLESv2.so.2", RTLD_NOW | RTLD_LOCAL);
    printf("invented %d\n", dlsym(gles, "glDrawInvented") != NULL);
    printf("desktop only %d\n", dlsym(gles, "glMultiDrawArrays") != NULL);

    printf("next %d\n", dlsym(RTLD_NEXT, "puts") == dlsym(RTLD_DEFAULT, "puts"));
    printf("not in scope %d\n", dlsym(RTLD_DEFAULT, "glClear") == NULL && dlerror() != NULL);
    printf("system call %d\n", syscall(SYS_getpid) == getpid());

    EGLDeviceEXT device;
    EGLConfig config;
    EGLint count;
    ((PFNEGLQUERYDEVICESEXTPROC)CALL(eglGetProcAddress)("eglQueryDevicesEXT"))(1, &device, &count);
    EGLDisplay display = CALL(eglGetPlatformDisplay)(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    CALL(eglInitialize)(display, NULL, NULL);
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                             EGL_OPENGL_ES2_BIT, EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, 640, EGL_HEIGHT, 480, EGL_NONE};
    const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
    CALL(eglChooseConfig)(display, wanted, &config, 1, &count);
    EGLSurface surface = CALL(eglCreatePbufferSurface)(display, config, size);
    EGLContext context = CALL(eglCreateContext)(display, config, EGL_NO_CONTEXT, version);
    CALL(eglMakeCurrent)(display, surface, surface, context);

    for (int frame = 1; frame <= 8; frame++) {
        CALL(glClear)(GL_COLOR_BUFFER_BIT);
        for (int i = 0; i < 3; i++) {
            CALL(glDrawArrays)(GL_TRIANGLES, 0, 6);
        }
        if (frame == 5 && getenv("TEST_NEWER")) {
            printf("mixed %g\n", CALL(glMixTomorrowEXT)(1, 2, 3, 4, 5, 6, 7, 8, 1LL << 40, 0.5F,
                                                        1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5, 8.5));
        }
        printf("swap %d\n", CALL(eglSwapBuffers)(display, surface));
    }
    return 0;
}
