/*
 * Usage: many_windows one|each|threads. Window N of eight gets N draws, and all are drawn before
 * any is swapped. They have one context, or each its own, or each its own on a thread of its own.
 */
#include "tests/programs/support/paint.h"

#include <EGL/egl.h>
#include <X11/Xlib.h>
#include <pthread.h>
#include <string.h>

enum {
    WINDOWS = 8,
    ROUNDS = 3,
};

static EGLDisplay display;
static pthread_barrier_t barrier;
static struct view {
    EGLSurface surface;
    EGLContext context;
} views[WINDOWS];

static void enter(const struct view *view) {
    eglMakeCurrent(display, view->surface, view->surface, view->context);
}

static void draw(const struct view *view) {
    enter(view);
    paint_bind_square();
    for (const struct view *each = views; each <= view; each++) {
        paint_fill(WHOLE_AREA, 0xffffff);
    }
}

static void *run_view(void *data) {
    const struct view *view = data;
    for (int round = 0; round < ROUNDS; round++) {
        /* The contexts share one program, so they draw in turn. */
        for (const struct view *each = views; each < views + WINDOWS; each++) {
            if (each == view) {
                draw(view);
            }
            pthread_barrier_wait(&barrier);
        }
        for (const struct view *each = views; each < views + WINDOWS; each++) {
            if (each == view) {
                eglSwapBuffers(display, view->surface);
            }
            pthread_barrier_wait(&barrier);
        }
    }
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    return NULL;
}

static void run_on_threads(void) {
    pthread_t threads[WINDOWS];
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    pthread_barrier_init(&barrier, NULL, WINDOWS);
    for (size_t i = 0; i < WINDOWS; i++) {
        pthread_create(&threads[i], NULL, run_view, &views[i]);
    }
    for (size_t i = 0; i < WINDOWS; i++) {
        pthread_join(threads[i], NULL);
    }
}

static void run_here(void) {
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < WINDOWS; i++) {
            draw(&views[i]);
        }
        for (size_t i = 0; i < WINDOWS; i++) {
            enter(&views[i]);
            eglSwapBuffers(display, views[i].surface);
        }
    }
}

int main(int argc, char **argv) {
    const EGLint wanted[] = {EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT, EGL_RED_SIZE, 8, EGL_NONE};
    const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
    XInitThreads();
    Display *server = XOpenDisplay(NULL);
    EGLConfig config;
    display = eglGetDisplay(server);
    if (argc != 2 || !server || !eglInitialize(display, NULL, NULL) ||
        !eglChooseConfig(display, wanted, &config, 1, &(EGLint){0})) {
        return 99;
    }
    for (int i = 0; i < WINDOWS; i++) {
        Window window =
            XCreateSimpleWindow(server, DefaultRootWindow(server), 64 * i, 0, 64, 64, 0, 0, 0);
        XMapWindow(server, window);
        views[i].surface = eglCreateWindowSurface(display, config, window, NULL);
        views[i].context = i > 0 && strcmp(argv[1], "one") == 0
                               ? views[0].context
                               : eglCreateContext(display, config, views[0].context, version);
    }
    enter(&views[0]);
    paint_set_up();
    (strcmp(argv[1], "threads") == 0 ? run_on_threads : run_here)();
    return 0;
}
