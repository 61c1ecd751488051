/* Like NVIDIA's driver with a context made the old way, it claims neither profile. */
#include "tests/programs/shims/shim.h"

#include <GLES2/gl2.h>

#define GL_CONTEXT_PROFILE_MASK 0x9126

void glGetIntegerv(GLenum pname, GLint *data) {
    /* Looked up once, since a replay makes thousands of queries. */
    static PFNGLGETINTEGERVPROC real;
    if (!real) {
        real = REAL(glGetIntegerv);
    }
    real(pname, data);
    if (pname == GL_CONTEXT_PROFILE_MASK) {
        *data = 0;
    }
}
