/*
 * A test program that is only a scene. The runner opens a window, calls the scene, and prints what
 * an app could observe of each frame. The environment steers it:
 *   TEST_PLATFORM  pbuffer, wayland, x11 or glx
 *   TEST_API       es, core or compat
 *   TEST_NO_ERROR  if set, a core context is made with KHR_no_error
 *   TEST_SIZE      WIDTHxHEIGHT
 *   TEST_SCALE     2 for HiDPI
 *   TEST_DEEP      if set, the window has 32 bits of depth and no stencil
 *   TEST_FRAMES    0 for no end
 *   TEST_SWAPPER   thread: on EGL, another thread ends the frames, so the scene is its worker
 *   TEST_IDLE_FROM from this frame on, the next waits for a byte on standard input
 *   TEST_REST_MS   how long to sleep each frame
 */
#pragma once

#include "demo/window/window.h"
#include "tests/programs/support/paint.h"

#define SCENE_EXTENSION(name) ((__typeof__(name) *)eglGetProcAddress(#name))

struct scene {
    void (*set_up)(void); /* may be NULL */
    void (*draw)(int frame);
    void (*present)(int frame); /* NULL for scene_swap */
    int samples;
    bool never_rests; /* a run with no end otherwise sleeps a little each frame */
};

extern const struct scene scene;
extern int scene_width;
extern int scene_height;
extern struct window *scene_window; /* NULL on GLX */

void scene_swap(void);

/* Replaces the current EGL context with a new one that has no config. */
void scene_renew_context(void);

/* Whether the variable has that value. */
bool scene_is_told(const char *variable, const char *value);
int scene_told_number(const char *variable, int otherwise);
