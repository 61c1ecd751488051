/* Leaves a query buffer bound over the presents of frames 4 to 7. */
#define PAINT_ON_DESKTOP
#include "tests/programs/support/scene.h"

#include <stdio.h>

static GLuint buffer;

static void set_up(void) {
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_QUERY_BUFFER, buffer);
    glBufferData(GL_QUERY_BUFFER, 64, NULL, GL_DYNAMIC_READ);
}

static void draw(int frame) {
    glBindBuffer(GL_QUERY_BUFFER, frame >= 4 && frame <= 7 ? buffer : 0);
    paint_clear(0);
    paint_fill((struct area){0, 0, 0.5F, 0.5F}, 0xff0000);
    printf("error %x\n", glGetError());
}

const struct scene scene = {set_up, draw};
