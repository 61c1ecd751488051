/* After its third frame it presents no more, and only reads its input. */
#include "tests/programs/support/scene.h"

static void draw(int frame) {
    (void)frame;
    paint_clear(0);
}

static void present(int frame) {
    if (frame <= 3) {
        scene_swap();
    }
}

const struct scene scene = {NULL, draw, present, .samples = 4};
