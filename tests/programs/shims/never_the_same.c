/* No two clears give the same colour, so no replay can be exact. */
#include "tests/programs/shims/shim.h"

#include <GLES2/gl2.h>

void glClear(GLbitfield mask) {
    static int clears;
    REAL(glClearColor)(0, 0, (GLfloat)(++clears % 256) / 255, 1);
    REAL(glClear)(mask);
}
