/*
 * A test program that is only a scene. The runner opens a window, calls the scene, and prints what
 * an app could observe of each frame. TEST_PLATFORM, TEST_SIZE and TEST_FRAMES (0 for no end) steer
 * it.
 */
#pragma once

#include "tests/programs/support/paint.h"

struct scene {
    void (*set_up)(void); /* may be NULL */
    void (*draw)(int frame);
    int samples;
};

extern const struct scene scene;
extern int scene_width;
extern int scene_height;
