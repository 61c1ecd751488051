/* Cancels one render thread after another, each with the request pending as it presents. */
#include "demo/window/window.h"
#include "tests/programs/support/paint.h"

#include <pthread.h>
#include <stdio.h>

static struct window *window;

static void release(void *unused) {
    (void)unused;
    eglReleaseThread();
}

static void *render(void *unused) {
    EGLSurface surface = window_egl_surface(window);
    eglMakeCurrent(window_egl_display(window), surface, surface, window_egl_context(window));
    pthread_cleanup_push(release, NULL);
    paint_clear(0x445566);
    glFinish();
    pthread_cancel(pthread_self());
    window_swap(window);
    pthread_testcancel();
    pthread_cleanup_pop(true);
    return unused;
}

int main(void) {
    window = window_create(&(struct window_options){.width = 320, .height = 240, .gles_major = 2});
    if (!window) {
        return 1;
    }
    eglReleaseThread();
    for (int i = 0; i < 4; i++) {
        pthread_t thread;
        void *result;
        pthread_create(&thread, NULL, render, NULL);
        pthread_join(thread, &result);
        printf("thread %d was %scancelled\n", i, result == PTHREAD_CANCELED ? "" : "not ");
    }
    return 0;
}
