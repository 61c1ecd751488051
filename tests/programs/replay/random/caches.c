/* Images that are drawn once and then only sampled, and a scene that is redrawn each frame. */
#include "tests/programs/replay/random/random.h"
#include "tests/programs/support/observe.h"

#include <stdio.h>

enum {
    CELL = 4,
    CELLS_IN_A_ROW = RANDOM_SIDE / CELL,
};

static struct cache {
    GLuint texture;
    GLuint framebuffer;
} atlas, baked, redrawn;

static struct cache make_cache(void) {
    random_reset_unpacking();
    GLuint texture = paint_new_texture(RANDOM_SIDE, RANDOM_SIDE, 0);
    return (struct cache){texture, paint_new_framebuffer(texture)};
}

static void set_up(void) {
    atlas = make_cache();
    baked = make_cache();
    redrawn = make_cache();
}

static void bind(const struct cache *cache) {
    glBindFramebuffer(GL_FRAMEBUFFER, cache->framebuffer);
    glViewport(0, 0, RANDOM_SIDE, RANDOM_SIDE);
    random_open_all_pixels();
}

static void clear_and_draw(void) {
    paint_clear(random_pick(1 << 24));
    random_bind_texture();
    random_draw();
    random_bind_target();
}

static void fill_a_cell(void) {
    GLint cell = (GLint)random_pick(CELLS_IN_A_ROW * CELLS_IN_A_ROW);
    bind(&atlas);
    glEnable(GL_SCISSOR_TEST);
    glScissor(cell % CELLS_IN_A_ROW * CELL, cell / CELLS_IN_A_ROW * CELL, CELL, CELL);
    clear_and_draw();
    glDisable(GL_SCISSOR_TEST);
}

/* Now and then, into the same texture or a new one. */
static void bake(void) {
    if (random_pick(8) > 0) {
        return;
    }
    if (random_pick(2)) {
        glDeleteFramebuffers(1, &baked.framebuffer);
        glDeleteTextures(1, &baked.texture);
        baked = make_cache();
    }
    bind(&baked);
    clear_and_draw();
}

static void draw_cached(void) {
    glBindTexture(GL_TEXTURE_2D, random_pick(2) ? atlas.texture : baked.texture);
    random_draw();
}

static void begin_frame(int frame) {
    (void)frame;
    bind(&redrawn);
    clear_and_draw();
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glViewport(0, 0, scene_width, scene_height);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    glBindTexture(GL_TEXTURE_2D, redrawn.texture);
    random_draw();
    random_bind_target();
}

static void call(void) {
    static void (*const calls[])(void) = {fill_a_cell, bake, draw_cached};
    calls[random_pick(COUNT_OF(calls))]();
}

static uint32_t observe_cache(const struct cache *cache) {
    glBindFramebuffer(GL_FRAMEBUFFER, cache->framebuffer);
    return observe_pixels(RANDOM_SIDE, RANDOM_SIDE);
}

static void end_frame(int frame) {
    (void)frame;
    printf("kept atlas %08x baked %08x\n", observe_cache(&atlas), observe_cache(&baked));
}

const struct random_part random_caches = {set_up, begin_frame, call, end_frame};
