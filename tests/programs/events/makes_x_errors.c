/*
 * Makes X errors while it presents, and counts those that its handler receives. The argument:
 *   thread   another thread makes them, and checks after each XSync that the error has come
 *   earlier  the presenting thread makes one before each swap
 */
#include <GL/glx.h>
#include <X11/Xproto.h>
#include <err.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    FRAMES = 60,
    NO_SUCH_WINDOW = 1,
};

static Display *display;
static atomic_int made;
static atomic_int received;
static atomic_int foreign;
static atomic_int late;
static atomic_bool is_done;

static int count_error(Display *from, XErrorEvent *error) {
    (void)from;
    bool is_own = error->request_code == X_MapWindow && error->resourceid == NO_SUCH_WINDOW;
    received += is_own;
    foreign += !is_own;
    return 0;
}

static void make_error(void) {
    made++;
    XMapWindow(display, NO_SUCH_WINDOW);
}

static void *make_errors(void *unused) {
    while (!is_done) {
        XSetErrorHandler(count_error);
        make_error();
        XSync(display, False);
        late += received != made;
        usleep(100);
    }
    return unused;
}

static Window open_window(void) {
    XVisualInfo *visual = glXChooseVisual(display, 0, (int[]){GLX_RGBA, GLX_DOUBLEBUFFER, None});
    Window root = DefaultRootWindow(display);
    XSetWindowAttributes attributes = {
        .colormap = XCreateColormap(display, root, visual->visual, AllocNone)};
    Window window = XCreateWindow(display, root, 0, 0, 320, 240, 0, visual->depth, InputOutput,
                                  visual->visual, CWColormap | CWBorderPixel, &attributes);
    XMapWindow(display, window);
    glXMakeCurrent(display, window, glXCreateContext(display, visual, NULL, True));
    XFree(visual);
    return window;
}

int main(int argc, char **argv) {
    XInitThreads();
    display = XOpenDisplay(NULL);
    if (argc != 2 || !display) {
        errx(1, "needs a way and a display");
    }
    bool has_thread = strcmp(argv[1], "thread") == 0;
    Window window = open_window();
    XSetErrorHandler(count_error);
    glClear(GL_COLOR_BUFFER_BIT);
    glXSwapBuffers(display, window); /* in which Mesa has a handler of its own for a moment */
    pthread_t thread;
    if (has_thread) {
        pthread_create(&thread, NULL, make_errors, NULL);
    }
    for (int frame = 0; frame < FRAMES; frame++) {
        glClear(GL_COLOR_BUFFER_BIT);
        if (!has_thread) {
            make_error();
        }
        glXSwapBuffers(display, window);
    }
    is_done = true;
    XSync(display, False);
    if (has_thread) {
        pthread_join(thread, NULL);
    }
    printf("made any %d, lost %d, late %d, foreign %d, handler kept %d\n", made > 0,
           made - received, late, foreign, XSetErrorHandler(NULL) == count_error);
    return 0;
}
