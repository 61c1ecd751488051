/*
 * GLX as a GPU's driver does it. A swap goes through XCB alone, so it does not wait for
 * XLockDisplay. Binding a context asks the server while it holds a lock that uploads need too.
 * glXMakeCurrent crashes on a context with no drawable, as NVIDIA's can.
 * With TEST_SLOW_CONTEXT, a thread's second context is slow at first, as if it compiled shaders,
 * and an upload that begins meanwhile outlasts that.
 */
#include "tests/programs/shims/shim.h"

#include <GL/glx.h>
#include <X11/Xlib-xcb.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

static pthread_mutex_t driver_lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool is_warming_up;

void glXSwapBuffers(Display *display, GLXDrawable drawable) {
    xcb_connection_t *connection = XGetXCBConnection(display);
    free(xcb_get_geometry_reply(connection, xcb_get_geometry(connection, drawable), NULL));
}

static void warm_up(GLXContext context) {
    static _Thread_local GLXContext first;
    static _Thread_local int slow_binds;
    first = first ? first : context;
    if (context != first && getenv("TEST_SLOW_CONTEXT") && slow_binds++ < 4) {
        is_warming_up = true;
        usleep(400000);
        is_warming_up = false;
    }
}

Bool glXMakeCurrent(Display *display, GLXDrawable drawable, GLXContext context) {
    if (context && !drawable) {
        abort();
    }
    pthread_mutex_lock(&driver_lock);
    XSync(display, False);
    Bool is_bound = REAL(glXMakeCurrent)(display, drawable, context);
    pthread_mutex_unlock(&driver_lock);
    warm_up(context);
    return is_bound;
}

void glDeleteTextures(GLsizei count, const GLuint *textures) {
    if (is_warming_up) {
        usleep(300000);
    }
    pthread_mutex_lock(&driver_lock);
    REAL(glDeleteTextures)(count, textures);
    pthread_mutex_unlock(&driver_lock);
}
