#include "tests/programs/support/scene.h"

#include <stdlib.h>

static void draw(int frame) {
    paint_clear(frame);
    if (frame == 3) {
        exit(42);
    }
}

const struct scene scene = {.draw = draw};
