/* An engine: TEST_DRAWS draws and two more all go through one function, and most through two. */
#include "tests/programs/support/scene.h"

static int drawn;

static void mesh_draw(void) {
    paint_use_flat((struct area){(GLfloat)(drawn++ % 100) / 100, 0, 0.01F, 0.01F}, 0xff8000);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void node_draw(int depth) {
    if (depth > 0) {
        node_draw(depth - 1);
    } else {
        mesh_draw();
    }
}

static void draw_trees(int count) {
    for (int i = 0; i < count; i++) {
        node_draw(i % 3); /* trees */
    }
}

static void draw_houses(int count) {
    for (int i = 0; i < count; i++) {
        node_draw(i % 2);
    }
}

static void draw_sky(void) {
    mesh_draw();
}

static void draw_cursor(void) {
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

static void draw(int frame) {
    int count = scene_told_number("TEST_DRAWS", 20);
    drawn = 0;
    paint_clear(frame);
    draw_sky();
    draw_houses(count / 2);
    draw_trees(count - count / 2);
    draw_cursor();
}

const struct scene scene = {.draw = draw};
