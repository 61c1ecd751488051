/*
 * Stands for a GPU that is faster than its CPU: a strip takes 50 us to issue and 10 us to draw.
 * Its timestamps and the main thread's clock are made up, so every run is the same. With
 * TEST_SLOW_AFTER, it takes a hundred times as long to issue the strips after that many.
 */
#include "base/array.h"
#include "base/number.h"
#include "tests/programs/shims/shim.h"

#include <GLES3/gl32.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#pragma GCC visibility push(default)
void glQueryCounter(GLuint name, GLenum target);
void glGetQueryObjectui64v(GLuint name, GLenum what, GLuint64 *result);
#pragma GCC visibility pop

enum {
    NS_PER_SECOND = 1000000000,
    ISSUING_NS = 50000,
    STRIP_NS = 10000,
    TEST_DRAW_NS = 1000000,
    TEST_DRAW_SIDE = 256,
};

static GLuint64 cpu_ns = NS_PER_SECOND;
static GLuint64 gpu_ns; /* when it will have done all that it was given */
static GLuint64 timestamps[1024];

static GLuint64 give_to_gpu(GLuint64 ns) {
    gpu_ns = MAX_OF(gpu_ns, cpu_ns) + ns;
    return gpu_ns;
}

int clock_gettime(clockid_t clock, struct timespec *time) {
    if (clock != CLOCK_MONOTONIC || gettid() != getpid()) {
        return REAL(clock_gettime)(clock, time);
    }
    *time = (struct timespec){(time_t)(cpu_ns / NS_PER_SECOND), (long)(cpu_ns % NS_PER_SECOND)};
    return 0;
}

static void issue(void) {
    static long strips;
    const char *slow_after = getenv("TEST_SLOW_AFTER");
    cpu_ns += slow_after && ++strips > atol(slow_after) ? 100 * ISSUING_NS : ISSUING_NS;
}

void glDrawArrays(GLenum mode, GLint first, GLsizei count) {
    GLint viewport[4];
    REAL(glGetIntegerv)(GL_VIEWPORT, viewport);
    if (mode == GL_TRIANGLE_STRIP) {
        issue();
        give_to_gpu(STRIP_NS);
    } else if (viewport[2] == TEST_DRAW_SIDE) {
        give_to_gpu(TEST_DRAW_NS);
        return;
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
