/*
 * Usage: shares_a_display glx|egl ROLE. The main thread presents, while a second thread uses the
 * same Display under XLockDisplay:
 *   swaps    presents a window of its own
 *   uploads  fills a texture in a context that shares the main thread's objects
 *   syncs    uploads between requests through Xlib, while another thread asks through XCB
 *   lingers  uploads, and now and then takes half a second over it
 *   asks     calls glGetError in such a context, and so touches no image
 *   renews   on GLX: makes, binds and destroys a window and a context, over and over
 * A third thread checks that the lock keeps it out.
 */
#include "tests/programs/support/paint.h"

#include <EGL/egl.h>
#include <X11/Xlib-xcb.h>
#include <X11/Xutil.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* GL/glx.h would bring desktop GL's declarations along with it. */
XVisualInfo *glXChooseVisual(Display *display, int screen, int *attributes);
void *glXCreateContext(Display *display, XVisualInfo *visual, void *shared, Bool is_direct);
void glXDestroyContext(Display *display, void *context);
Bool glXMakeCurrent(Display *display, XID drawable, void *context);
void glXSwapBuffers(Display *display, XID drawable);

enum {
    GLX_RGBA = 4,
    GLX_DOUBLEBUFFER = 5,
    FRAMES = 100,
    RENEWALS = 10,
};

struct view {
    Window window;
    void *context;
    EGLSurface surface;
};

static Display *display;
static XVisualInfo *visual;
static EGLDisplay egl_display; /* NULL on GLX */
static EGLConfig config;
static struct view main_view;
static const char *role;
static atomic_int frames;
static atomic_int threads_in_section;
static pthread_barrier_t start;

static struct view open_view(void *shared) {
    Window root = DefaultRootWindow(display);
    XSetWindowAttributes attributes = {
        .colormap = XCreateColormap(display, root, visual->visual, AllocNone)};
    struct view view = {XCreateWindow(display, root, 0, 0, 320, 240, 0, visual->depth, InputOutput,
                                      visual->visual, CWColormap | CWBorderPixel, &attributes)};
    XMapWindow(display, view.window);
    if (egl_display) {
        const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
        view.surface = eglCreateWindowSurface(egl_display, config, view.window, NULL);
        view.context = eglCreateContext(egl_display, config, shared, version);
        eglMakeCurrent(egl_display, view.surface, view.surface, view.context);
    } else {
        view.context = glXCreateContext(display, visual, shared, True);
        glXMakeCurrent(display, view.window, view.context);
    }
    return view;
}

static void close_view(const struct view *view) {
    glXMakeCurrent(display, None, NULL);
    glXDestroyContext(display, view->context);
    XDestroyWindow(display, view->window);
}

static void present(const struct view *view) {
    glClear(GL_COLOR_BUFFER_BIT);
    if (egl_display) {
        eglSwapBuffers(egl_display, view->surface);
    } else {
        glXSwapBuffers(display, view->window);
    }
}

static void upload(useconds_t duration_us) {
    GLuint texture = paint_new_texture(16, 16, 0xffffff);
    usleep(duration_us);
    glDeleteTextures(1, &texture);
}

static void play_role(struct view *view) {
    static int renewals;
    static int uploads;
    if (strcmp(role, "swaps") == 0) {
        present(view);
    } else if (strcmp(role, "uploads") == 0) {
        upload(2000);
    } else if (strcmp(role, "syncs") == 0) {
        XSync(display, False);
        usleep(1000);
        upload(2000);
        XSync(display, False);
    } else if (strcmp(role, "lingers") == 0) {
        upload(++uploads % 10 == 0 && uploads < 40 ? 500000 : 2000);
    } else if (strcmp(role, "asks") == 0) {
        glGetError();
    } else if (renewals++ < RENEWALS) {
        close_view(view);
        *view = open_view(NULL);
        present(view);
    }
}

static void enter_section(void) {
    XLockDisplay(display);
    if (++threads_in_section != 1) {
        puts("two threads hold the display");
    }
}

static void leave_section(void) {
    threads_in_section--;
    XUnlockDisplay(display);
}

static void *run_third(void *unused) {
    for (; frames < FRAMES; usleep(300)) {
        enter_section();
        leave_section();
    }
    return unused;
}

/* Its request waits for the holder whenever Xlib has the connection. */
static void *run_asker(void *unused) {
    xcb_connection_t *connection = XGetXCBConnection(display);
    for (; frames < FRAMES && strcmp(role, "syncs") == 0; usleep(100)) {
        free(xcb_get_input_focus_reply(connection, xcb_get_input_focus(connection), NULL));
    }
    return unused;
}

/* Closing a display ends its lock too. */
static void close_a_locked_display(void) {
    Display *other = XOpenDisplay(NULL);
    XLockDisplay(other);
    XCloseDisplay(other);
}

static void *run_second(void *unused) {
    close_a_locked_display();
    bool shares = strcmp(role, "swaps") != 0 && strcmp(role, "renews") != 0;
    struct view view = open_view(shares ? main_view.context : NULL);
    play_role(&view);
    pthread_barrier_wait(&start);
    while (frames < FRAMES) {
        enter_section();
        play_role(&view);
        leave_section();
        usleep(500);
    }
    return unused;
}

int main(int count, char **arguments) {
    XInitThreads();
    display = XOpenDisplay(NULL);
    if (count != 3 || !display) {
        return 1;
    }
    role = arguments[2];
    visual = glXChooseVisual(display, 0, (int[]){GLX_RGBA, GLX_DOUBLEBUFFER, None});
    if (strcmp(arguments[1], "egl") == 0) {
        const EGLint wanted[] = {EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT, EGL_RED_SIZE, 8,
                                 EGL_NONE};
        egl_display = eglGetDisplay(display);
        eglInitialize(egl_display, NULL, NULL);
        eglChooseConfig(egl_display, wanted, &config, 1, &(EGLint){0});
    }
    main_view = open_view(NULL);
    present(&main_view);
    pthread_t second;
    pthread_t third;
    pthread_t asker;
    pthread_barrier_init(&start, NULL, 2);
    pthread_create(&second, NULL, run_second, NULL);
    pthread_barrier_wait(&start);
    pthread_create(&third, NULL, run_third, NULL);
    pthread_create(&asker, NULL, run_asker, NULL);
    for (; frames < FRAMES; frames++) {
        present(&main_view);
        usleep(2000);
    }
    pthread_join(second, NULL);
    pthread_join(third, NULL);
    pthread_join(asker, NULL);
    puts("finished");
    return 0;
}
