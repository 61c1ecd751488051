/* Draws on both sides of the histogram's borders, over white. */
#include "tests/programs/support/scene.h"

static void draw(int frame) {
    (void)frame;
    static const int triangles[] = {0, 1, 50, 99, 100, 150, 199, 200, 999, 1000, 1300};
    paint_clear(0xffffff);
    paint_use_flat((struct area){0}, 0);
    for (size_t i = 0; i < COUNT_OF(triangles); i++) {
        glDrawArrays(GL_TRIANGLES, 0, 3 * triangles[i]);
    }
}

const struct scene scene = {.draw = draw};
