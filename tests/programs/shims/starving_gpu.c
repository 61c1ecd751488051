/*
 * Stands for a GPU that is faster than its CPU: a strip takes 50 us to issue and 10 us to draw.
 * Its timestamps follow made-up clocks, so they are the same in every run.
 */
#include "base/array.h"
#include "base/number.h"
#include "tests/programs/shims/shim.h"

#include <GLES3/gl32.h>
#include <unistd.h>

#pragma GCC visibility push(default)
void glQueryCounter(GLuint name, GLenum target);
void glGetQueryObjectui64v(GLuint name, GLenum what, GLuint64 *result);
#pragma GCC visibility pop

enum {
    ISSUING_NS = 50000,
    STRIP_NS = 10000,
    TEST_DRAW_NS = 1000000,
    TEST_DRAW_SIDE = 256,
};

static GLuint64 cpu_ns;
static GLuint64 gpu_ns; /* when it will have done all that it was given */
static GLuint64 timestamps[1024];

static GLuint64 give_to_gpu(GLuint64 ns) {
    gpu_ns = MAX_OF(gpu_ns, cpu_ns) + ns;
    return gpu_ns;
}

void glDrawArrays(GLenum mode, GLint first, GLsizei count) {
    GLint viewport[4];
    REAL(glGetIntegerv)(GL_VIEWPORT, viewport);
    if (mode == GL_TRIANGLE_STRIP) {
        usleep(ISSUING_NS / 1000);
        cpu_ns += ISSUING_NS;
        give_to_gpu(STRIP_NS);
    } else if (viewport[2] == TEST_DRAW_SIDE) {
        give_to_gpu(TEST_DRAW_NS);
    }
    REAL(glDrawArrays)(mode, first, count);
}

void glFinish(void) {
    cpu_ns = give_to_gpu(0);
    REAL(glFinish)();
}

void glQueryCounter(GLuint name, GLenum target) {
    (void)target;
    timestamps[name % COUNT_OF(timestamps)] = give_to_gpu(0);
}

void glGetQueryObjectui64v(GLuint name, GLenum what, GLuint64 *result) {
    (void)what;
    *result = timestamps[name % COUNT_OF(timestamps)];
}
