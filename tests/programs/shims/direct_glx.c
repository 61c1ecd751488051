/*
 * GLX as a GPU's driver does it. A swap goes through XCB alone, so it does not wait for
 * XLockDisplay. Binding a context asks the server while it holds a lock that uploads need too.
 */
#include "tests/programs/shims/shim.h"

#include <GL/glx.h>
#include <X11/Xlib-xcb.h>
#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t driver_lock = PTHREAD_MUTEX_INITIALIZER;

void glXSwapBuffers(Display *display, GLXDrawable drawable) {
    xcb_connection_t *connection = XGetXCBConnection(display);
    free(xcb_get_geometry_reply(connection, xcb_get_geometry(connection, drawable), NULL));
}

Bool glXMakeCurrent(Display *display, GLXDrawable drawable, GLXContext context) {
    pthread_mutex_lock(&driver_lock);
    XSync(display, False);
    Bool is_bound = REAL(glXMakeCurrent)(display, drawable, context);
    pthread_mutex_unlock(&driver_lock);
    return is_bound;
}

void glDeleteTextures(GLsizei count, const GLuint *textures) {
    pthread_mutex_lock(&driver_lock);
    REAL(glDeleteTextures)(count, textures);
    pthread_mutex_unlock(&driver_lock);
}
