/*
 * EGL_ANDROID_native_fence_sync for a software renderer on a real KMS device, which kmscube
 * --atomic needs. The fences that it makes are the kernel's own, and have signalled from the start.
 */
#include "tests/programs/shims/shim.h"

#define EGL_EGLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <drm.h>
#include <fcntl.h>
#include <linux/dma-buf.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static int make_fence(void) {
    static struct drm_prime_handle buffer;
    if (!buffer.handle) {
        int device = open("/dev/dri/card0", O_RDWR);
        struct drm_mode_create_dumb dumb = {.width = 64, .height = 64, .bpp = 32};
        ioctl(device, DRM_IOCTL_MODE_CREATE_DUMB, &dumb);
        buffer.handle = dumb.handle;
        ioctl(device, DRM_IOCTL_PRIME_HANDLE_TO_FD, &buffer);
    }
    struct dma_buf_export_sync_file fence = {DMA_BUF_SYNC_READ, -1};
    ioctl(buffer.fd, DMA_BUF_IOCTL_EXPORT_SYNC_FILE, &fence);
    return fence.fd;
}

EGLSyncKHR eglCreateSyncKHR(EGLDisplay display, EGLenum type, const EGLint *attributes) {
    (void)display;
    (void)type;
    int *fd = malloc(sizeof *fd);
    *fd = attributes && attributes[0] != EGL_NONE && attributes[1] >= 0 ? attributes[1]
                                                                        : make_fence();
    return fd;
}

EGLBoolean eglDestroySyncKHR(EGLDisplay display, EGLSyncKHR sync) {
    (void)display;
    close(*(int *)sync);
    free(sync);
    return EGL_TRUE;
}

EGLint eglDupNativeFenceFDANDROID(EGLDisplay display, EGLSyncKHR sync) {
    (void)display;
    return dup(*(int *)sync);
}

EGLint eglClientWaitSyncKHR(EGLDisplay display, EGLSyncKHR sync, EGLint flags, EGLTimeKHR timeout) {
    (void)display;
    (void)flags;
    (void)timeout;
    poll(&(struct pollfd){*(int *)sync, POLLIN}, 1, -1);
    return EGL_CONDITION_SATISFIED_KHR;
}

EGLint eglWaitSyncKHR(EGLDisplay display, EGLSyncKHR sync, EGLint flags) {
    return eglClientWaitSyncKHR(display, sync, flags, EGL_FOREVER_KHR) != EGL_FALSE;
}

const char *eglQueryString(EGLDisplay display, EGLint name) {
    static char extensions[4096];
    const char *real = REAL(eglQueryString)(display, name);
    if (!display || name != EGL_EXTENSIONS) {
        return real;
    }
    snprintf(extensions, sizeof extensions, "%s EGL_ANDROID_native_fence_sync", real);
    return extensions;
}

__eglMustCastToProperFunctionPointerType eglGetProcAddress(const char *name) {
    if (strstr(name, "SyncKHR") || strstr(name, "NativeFence")) {
        return (__eglMustCastToProperFunctionPointerType)dlsym(RTLD_DEFAULT, name);
    }
    return REAL(eglGetProcAddress)(name);
}
