/* Two draws with costly fragment shaders. The first hides the second, which would cost more. */
#include "tests/programs/support/scene.h"

static GLuint front;
static GLuint behind;

static void set_up(void) {
    front = paint_costly_program(60);
    behind = paint_costly_program(150);
    glEnable(GL_DEPTH_TEST);
}

static void draw(int frame) {
    (void)frame;
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    paint_quad(front, WHOLE_AREA);
    paint_quad(behind, WHOLE_AREA);
}

const struct scene scene = {set_up, draw};
