/*
 * One draw covers the window, and four cover a sixteenth of an offscreen layer. TEST_WAY says what
 * else happens:
 *   blended   the layer is as large as the window, and is blended over it
 *   atlas     the layer is a large square, and is shown small
 *   kept      the layer keeps its pixels, is black, and hides the window; the draws are on top
 *   partial   there is no layer, and each frame redraws only that sixteenth of the window
 */
#include "tests/programs/support/scene.h"

static GLuint layer;
static GLuint framebuffer;
static int layer_width;
static int layer_height;

static void set_up(void) {
    bool is_atlas = scene_is_told("TEST_WAY", "atlas");
    layer_width = is_atlas ? 1024 : scene_width;
    layer_height = is_atlas ? 1024 : scene_height;
    layer = paint_new_texture(layer_width, layer_height, 0);
    framebuffer = paint_new_framebuffer(layer);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
}

static void draw_sixteenth(void) {
    for (int i = 0; i < 4; i++) {
        paint_fill((struct area){(GLfloat)i / 16, 0.75F, 1.0F / 16, 0.25F}, 0xffffff);
    }
}

static void draw_partly(void) {
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, scene_width / 4, scene_height / 4);
    paint_clear(0);
    draw_sixteenth();
}

static void draw(int frame) {
    (void)frame;
    if (scene_is_told("TEST_WAY", "partial")) {
        draw_partly();
        return;
    }
    bool is_kept = scene_is_told("TEST_WAY", "kept");
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, layer_width, layer_height);
    if (is_kept) {
        paint_fill((struct area){(GLfloat)frame / 16, 0, 1.0F / 16, 0.25F}, 0);
    } else {
        glClearColor(0, 0, 0, 0);
        glClear(GL_COLOR_BUFFER_BIT);
        draw_sixteenth();
    }
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glViewport(0, 0, scene_width, scene_height);
    paint_clear(0);
    if (is_kept) {
        paint_texture(WHOLE_AREA, layer);
        draw_sixteenth();
        return;
    }
    paint_fill(WHOLE_AREA, 0x204080);
    glEnable(GL_BLEND);
    paint_texture(scene_is_told("TEST_WAY", "atlas") ? (struct area){0, 0, 0.1F, 0.1F} : WHOLE_AREA,
                  layer);
    glDisable(GL_BLEND);
}

const struct scene scene = {set_up, draw};
