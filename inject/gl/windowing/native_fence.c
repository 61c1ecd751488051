#include "inject/gl/windowing/native_fence.h"

#include "base/array.h"
#include "base/sandbox.h"
#include "inject/gl/windowing/egl_guard.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/sync_file.h>
#include <pthread.h>
#include <sys/ioctl.h>
#include <unistd.h>

struct fence {
    EGLDisplay display;
    EGLSync of_app;
    EGLSync of_hud;
    bool is_exported;
};

/* For the list alone, and never held across a call to the driver. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct fence fences[16];
static size_t fences_noted;

static struct fence *find(EGLDisplay display, EGLSync sync) {
    for (size_t i = 0; sync && i < COUNT_OF(fences); i++) {
        if (fences[i].display == display && fences[i].of_app == sync) {
            return &fences[i];
        }
    }
    return NULL;
}

static void destroy(EGLDisplay display, EGLSync sync) {
    if (sync) {
        egl_guard_begin();
        EGL(eglDestroySyncKHR)(display, sync);
        egl_guard_end();
    }
}

void native_fence_note(EGLDisplay display, EGLSync sync) {
    pthread_mutex_lock(&lock);
    struct fence *fence = find(display, sync);
    fence = fence ? fence : &fences[fences_noted++ % COUNT_OF(fences)];
    struct fence old = *fence;
    *fence = (struct fence){display, sync};
    pthread_mutex_unlock(&lock);
    destroy(old.display, old.of_hud);
}

void native_fence_extend(EGLDisplay display, EGLSync sync) {
    EGLSync of_hud = EGL(eglCreateSyncKHR)(display, EGL_SYNC_NATIVE_FENCE_ANDROID, NULL);
    gl_Flush();
    pthread_mutex_lock(&lock);
    struct fence *fence = find(display, sync);
    bool is_extended = of_hud && fence && !fence->is_exported;
    EGLSync unused = is_extended ? fence->of_hud : of_hud;
    if (is_extended) {
        fence->of_hud = of_hud;
    }
    pthread_mutex_unlock(&lock);
    destroy(display, unused);
    if (!is_extended) {
        gl_Finish();
    }
}

/* In place, so that the app gets the number that it would have had. */
static void merge(int app_fd, EGLDisplay display, EGLSync of_hud) {
    int app_errno = errno;
    egl_guard_begin();
    struct sync_merge_data merged = {.name = "vhud",
                                     .fd2 = EGL(eglDupNativeFenceFDANDROID)(display, of_hud)};
    if (merged.fd2 >= 0 && ioctl(app_fd, SYNC_IOC_MERGE, &merged) == 0) {
        dup3(merged.fence, app_fd, fcntl(app_fd, F_GETFD) & FD_CLOEXEC ? O_CLOEXEC : 0);
        close(merged.fence);
    } else {
        EGL(eglClientWaitSyncKHR)(display, of_hud, 0, EGL_FOREVER_KHR);
    }
    if (merged.fd2 >= 0) {
        close(merged.fd2);
    }
    egl_guard_end();
    errno = app_errno;
}

EGLint native_fence_export(EGLDisplay display, EGLSync sync) {
    EGLint fd = EGL(eglDupNativeFenceFDANDROID)(display, sync);
    pthread_mutex_lock(&lock);
    struct fence *fence = fd >= 0 ? find(display, sync) : NULL;
    EGLSync of_hud = fence ? fence->of_hud : NULL;
    if (fence) {
        fence->is_exported = true;
    }
    pthread_mutex_unlock(&lock);
    if (of_hud && !sandbox_is_on()) {
        merge(fd, display, of_hud);
    }
    return fd;
}
