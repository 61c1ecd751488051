/* A driver that makes an X error in a call that only vhud makes, which is in the first swap. */
#include "tests/programs/shims/shim.h"

#include <GL/glx.h>

GLXContext glXCreateNewContext(Display *display, GLXFBConfig config, int type, GLXContext shared,
                               Bool is_direct) {
    const Window no_such_window = 2;
    XMapWindow(display, no_such_window);
    return REAL(glXCreateNewContext)(display, config, type, shared, is_direct);
}
