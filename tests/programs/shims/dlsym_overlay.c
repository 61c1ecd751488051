/*
 * Another overlay, which wraps dlsym as Steam's and MangoHud's do. It exports the swap unless it is
 * built with IS_PRIVATE. TEST_OVERLAY_FINDS=next has it take the next swap, and not libEGL's own.
 */
#include <EGL/egl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static __typeof__(eglSwapBuffers) *real_swap;

static void *real_dlsym(void *handle, const char *name) {
    void *(*real)(void *, const char *) = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
    return real(handle, name);
}

static EGLBoolean count_swap(EGLDisplay display, EGLSurface surface) {
    static int swaps;
    if (!real_swap && getenv("TEST_OVERLAY_FINDS")) {
        real_swap = real_dlsym(RTLD_NEXT, "eglSwapBuffers");
    }
    if (!real_swap) {
        real_swap = real_dlsym(dlopen("libEGL.so.1", RTLD_LAZY), "eglSwapBuffers");
    }
    printf("the other overlay saw swap %d\n", ++swaps);
    return real_swap(display, surface);
}

#ifndef IS_PRIVATE
EGLBoolean eglSwapBuffers(EGLDisplay display, EGLSurface surface) {
    return count_swap(display, surface);
}
#endif

void *dlsym(void *handle, const char *name) {
    void *found = real_dlsym(handle, name);
    if (strcmp(name, "puts") == 0 && handle == RTLD_DEFAULT) {
        puts("the other overlay saw a lookup of puts");
    }
    if (!found || strcmp(name, "eglSwapBuffers") != 0) {
        return found;
    }
#ifdef IS_PRIVATE
    real_swap = found;
#endif
    return count_swap;
}
