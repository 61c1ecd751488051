/*
 * Raises the same error in two places.
 *   TEST_ERRING_FRAME  the only frame that does; by default all do
 *   TEST_READS         yes: it calls glGetError after each
 *   TEST_LEAKS         yes: it also leaks a buffer in each frame, after making one that it deletes
 */
#include "tests/programs/support/scene.h"

#include <stdio.h>

#define OWN_FUNCTION __attribute__((noinline)) static

static bool reads;

OWN_FUNCTION void read_error(void) {
    if (reads) {
        printf("error %x\n", glGetError());
    }
}

OWN_FUNCTION void enable_fog(int frame) {
    glEnable(GL_FLOAT);
    read_error();
    paint_clear(frame);
}

OWN_FUNCTION void enable_rain(int frame) {
    glEnable(GL_FLOAT);
    read_error();
    paint_fill(WHOLE_AREA, frame);
}

OWN_FUNCTION void borrow_buffer(void) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glDeleteBuffers(1, &buffer);
}

OWN_FUNCTION void leak_buffer(void) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
}

static void draw(int frame) {
    reads = scene_is_told("TEST_READS", "yes");
    paint_clear(0);
    if (frame == scene_told_number("TEST_ERRING_FRAME", frame)) {
        enable_fog(frame);
        enable_rain(frame);
    }
    if (scene_is_told("TEST_LEAKS", "yes")) {
        borrow_buffer();
        borrow_buffer();
        leak_buffer();
    }
}

const struct scene scene = {NULL, draw};
