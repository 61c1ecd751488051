/* Links a program that it has just drawn with, up to the frame that TEST_RELINK_UNTIL names. */
#include "tests/programs/support/scene.h"

#include <stdlib.h>

static GLuint program;

static void set_up(void) {
    program = paint_program(NULL, NULL);
}

static void draw(int frame) {
    const char *until = getenv("TEST_RELINK_UNTIL");
    paint_clear(frame);
    paint_quad(program, (struct area){0, 0, 0.5F, 0.5F});
    if (!until || frame <= atoi(until)) {
        paint_link(program);
    }
}

const struct scene scene = {set_up, draw};
