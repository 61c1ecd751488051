/* Nine draws. The fourth has a costly fragment shader, and the last two blend. */
#include "tests/programs/support/scene.h"

static GLuint heavy;

static void set_up(void) {
    heavy = paint_costly_program(120);
}

static void draw(int frame) {
    (void)frame;
    paint_clear(0);
    for (int number = 1; number <= 9; number++) {
        if (number == 8) {
            glEnable(GL_BLEND);
        }
        if (number == 4) {
            paint_quad(heavy, WHOLE_AREA);
        } else {
            paint_fill((struct area){number / 10.0F, 0.9F, 0.05F, 0.05F}, 0xffffff);
        }
    }
    glDisable(GL_BLEND);
}

const struct scene scene = {set_up, draw};
