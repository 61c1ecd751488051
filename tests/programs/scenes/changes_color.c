/* Frame N has N x 16 of blue, under a red stripe that lies in the lower half. */
#include "tests/programs/support/scene.h"

static void draw(int frame) {
    paint_clear((unsigned)frame * 0x10);
    paint_fill((struct area){0, 0.5F, 1, 0.25F}, 0xff0000);
}

const struct scene scene = {NULL, draw};
