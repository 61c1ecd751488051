/* TEST_DRAWS small draws, each of its own colour and place. */
#include "tests/programs/support/scene.h"

static void draw(int frame) {
    int count = scene_told_number("TEST_DRAWS", 500);
    const int across = 250;
    paint_clear(frame);
    for (int i = 0; i < count; i++) {
        int row = i / across;
        struct area area = {(GLfloat)(i % across) / across, (GLfloat)row / across, 1.0F / across,
                            1.0F / across};
        paint_fill(area, (unsigned)i * 251 + 0x400000);
    }
}

const struct scene scene = {.draw = draw};
