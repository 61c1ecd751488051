/*
 * Stands for a GPU that is faster than its CPU: a strip takes 50 us to issue and 10 us to draw.
 * Its timestamps and the main thread's clock are made up, so every run is the same.
 *
 * TEST_SLOW_AFTER   it takes a hundred times as long to issue the strips after that many
 * TEST_IDLE_CLOCK   filler draws take four times as long where they are timed, as on an idle GPU
 * TEST_IDLE_AFTER   they take four times as long from the strip of that number on
 * TEST_STRIP_US     a strip takes so long to draw instead
 * TEST_WAITS        the CPU waits for the GPU in each swap and each map
 * TEST_STAMPS       what is wrong with its timestamps inside a pass, which a flush ends:
 *   no_vertices     they miss vertex work
 *   last_tile       they cover only the last tile, of 256x256 pixels
 *   flushing        each ends the pass, which takes 0.4 ms
 *   late            all but the first precede the strips since the last; test draws read right
 *   slow            they run at half speed, between passes too
 */
#include "base/array.h"
#include "base/number.h"
#include "tests/programs/shims/shim.h"

#include <EGL/egl.h>
#include <GLES3/gl32.h>
#include <stdlib.h>
#include <string.h>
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
    TILE_NS = 100000, /* of a test draw */
    TILE_SIDE = 256,
    VERTEX_NS = 20,
};

static GLuint64 cpu_ns = NS_PER_SECOND;
static GLuint64 gpu_ns; /* when it will have done all that it was given */
static long strips;
static bool is_in_pass;
static bool has_stamp_in_pass;
static GLuint64 unstamped_ns; /* the strips of this pass since the last timestamp */
static GLuint64 missed_ns;    /* by the timestamps, since the first one of this pass */
static struct {
    GLuint64 ready_ns;
    GLuint64 ns;
} timestamps[4096];

static bool stamps_are(const char *fault) {
    const char *chosen = getenv("TEST_STAMPS");
    return chosen && strcmp(chosen, fault) == 0;
}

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
    const char *slow_after = getenv("TEST_SLOW_AFTER");
    strips++;
    cpu_ns += slow_after && strips > atol(slow_after) ? 100 * ISSUING_NS : ISSUING_NS;
}

static bool is_test_draw(void) {
    GLint program = 0;
    REAL(glGetIntegerv)(GL_CURRENT_PROGRAM, &program);
    return program && REAL(glGetUniformLocation)((GLuint)program, "vertex_rounds") >= 0;
}

static void make_test_draw(GLsizei vertices) {
    GLint viewport[4];
    REAL(glGetIntegerv)(GL_VIEWPORT, viewport);
    GLuint64 tiles = (GLuint64)(viewport[2] / TILE_SIDE) * (GLuint64)(viewport[3] / TILE_SIDE);
    GLuint64 vertex_ns = vertices > 3 ? (GLuint64)vertices * VERTEX_NS : 0;
    GLuint64 pixel_ns = vertices == 3 && !REAL(glIsEnabled)(GL_SCISSOR_TEST) ? tiles * TILE_NS : 0;
    bool is_slow = has_stamp_in_pass && tiles == 1 && getenv("TEST_IDLE_CLOCK");
    const char *idle_after = getenv("TEST_IDLE_AFTER");
    is_slow |= idle_after && strips >= atol(idle_after);
    give_to_gpu((vertex_ns + pixel_ns) * (is_slow ? 4 : 1));
    if (has_stamp_in_pass && stamps_are("no_vertices")) {
        missed_ns += vertex_ns;
    } else if (has_stamp_in_pass && stamps_are("last_tile") && pixel_ns) {
        missed_ns += pixel_ns - TILE_NS;
    }
}

void glDrawArrays(GLenum mode, GLint first, GLsizei count) {
    is_in_pass = true;
    if (mode == GL_TRIANGLE_STRIP) {
        const char *strip_us = getenv("TEST_STRIP_US");
        GLuint64 strip_ns = strip_us ? (GLuint64)atol(strip_us) * 1000 : STRIP_NS;
        issue();
        give_to_gpu(REAL(glIsEnabled)(GL_SCISSOR_TEST) ? 0 : strip_ns);
        unstamped_ns += has_stamp_in_pass ? strip_ns : 0;
    } else if (is_test_draw()) {
        make_test_draw(count);
        return;
    }
    REAL(glDrawArrays)(mode, first, count);
}

static void end_pass(void) {
    is_in_pass = false;
    has_stamp_in_pass = false;
    unstamped_ns = 0;
    missed_ns = 0;
}

void glFlush(void) {
    end_pass();
    REAL(glFlush)();
}

void glFinish(void) {
    end_pass();
    cpu_ns = give_to_gpu(0);
    REAL(glFinish)();
}

static void wait_if_told(void) {
    cpu_ns = getenv("TEST_WAITS") ? give_to_gpu(0) : cpu_ns;
}

EGLBoolean eglSwapBuffers(EGLDisplay display, EGLSurface surface) {
    wait_if_told();
    return REAL(eglSwapBuffers)(display, surface);
}

void *glMapBufferRange(GLenum target, GLintptr offset, GLsizeiptr length, GLbitfield access) {
    wait_if_told();
    return REAL(glMapBufferRange)(target, offset, length, access);
}

void glQueryCounter(GLuint name, GLenum target) {
    (void)target;
    GLuint64 now_ns = give_to_gpu(is_in_pass && stamps_are("flushing") ? 4 * TILE_NS : 0);
    has_stamp_in_pass = is_in_pass;
    timestamps[name % COUNT_OF(timestamps)].ready_ns = now_ns;
    timestamps[name % COUNT_OF(timestamps)].ns =
        stamps_are("slow") ? now_ns / 2
                           : now_ns - missed_ns - (stamps_are("late") ? unstamped_ns : 0);
    unstamped_ns = 0;
}

void glGetQueryObjectuiv(GLuint name, GLenum what, GLuint *result) {
    (void)what;
    *result = timestamps[name % COUNT_OF(timestamps)].ready_ns <= cpu_ns;
}

void glGetQueryObjectui64v(GLuint name, GLenum what, GLuint64 *result) {
    (void)what;
    cpu_ns = MAX_OF(cpu_ns, timestamps[name % COUNT_OF(timestamps)].ready_ns);
    *result = timestamps[name % COUNT_OF(timestamps)].ns;
}
