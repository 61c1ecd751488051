/* Another interposer, which wraps the swap and a function of libc's. */
#include "tests/programs/shims/shim.h"

#include <EGL/egl.h>
#include <stdio.h>
#include <time.h>

static int swaps;
static int clock_reads;

EGLBoolean eglSwapBuffers(EGLDisplay display, EGLSurface surface) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    printf("the other overlay saw swap %d, and the clock read: %d\n", ++swaps, clock_reads > 0);
    return REAL(eglSwapBuffers)(display, surface);
}

int clock_gettime(clockid_t clock, struct timespec *time) {
    clock_reads++;
    return REAL(clock_gettime)(clock, time);
}
