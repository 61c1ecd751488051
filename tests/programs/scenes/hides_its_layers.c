/* Layers of a very costly shader, which all lie behind a plain wall. */
#include "tests/programs/support/scene.h"

enum {
    LAYERS = 200,
    TURNS = 200,
};

static GLuint costly;

static void set_up(void) {
    costly = paint_costly_program(TURNS);
    glEnable(GL_DEPTH_TEST);
}

static void draw(int frame) {
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    paint_fill(WHOLE_AREA, (unsigned)frame);
    glDepthRangef(1, 1);
    glUseProgram(costly);
    glUniform4f(glGetUniformLocation(costly, "area"), 0, 0, 1, 1);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, LAYERS);
    glDepthRangef(0, 1);
}

const struct scene scene = {set_up, draw};
