/* It maps a buffer between the two halves of its TEST_DRAWS draws. */
#include "tests/programs/support/scene.h"

static void set_up(void) {
    paint_new_buffer(GL_COPY_WRITE_BUFFER, 16, NULL);
}

static void draw(int frame) {
    int count = scene_told_number("TEST_DRAWS", 2);
    paint_clear(frame);
    for (int i = 0; i < count; i++) {
        if (i == count / 2) {
            glMapBufferRange(GL_COPY_WRITE_BUFFER, 0, 16, GL_MAP_WRITE_BIT);
            glUnmapBuffer(GL_COPY_WRITE_BUFFER);
        }
        paint_fill((struct area){0, 0, 0.1F, 0.1F}, (unsigned)i);
    }
}

const struct scene scene = {set_up, draw};
