/*
 * Frames of random calls, from TEST_SEED. Little is reset between them, so each builds on the last.
 * TEST_WIDE=1 adds all the other parts to the one in pixels.c. With TEST_CUT=FRAME:DRAW it stops
 * after that draw, and leaves its target in cut.ppm.
 */
#include "tests/programs/replay/random/random.h"
#include "tests/programs/support/observe.h"

#include <stdlib.h>
#include <string.h>

enum {
    CALLS_IN_A_FRAME = 70
};

/* The last needs GLES 3.2 or GL 4.5. */
static const struct random_part *const parts[] = {
    &random_links, &random_pixels, &random_uploads, &random_caches, &random_stores,
};

bool random_has_es3;
static uint64_t state;
static size_t first_part = 1;
static size_t end_part = 2;
static int draws_left = -1;

unsigned random_pick(unsigned count) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)(state >> 33) % count;
}

GLfloat random_fraction(void) {
    return (GLfloat)random_pick(17) / 16;
}

void random_count_draw(void) {
    if (--draws_left == 0) {
        GLint viewport[4];
        glGetIntegerv(GL_VIEWPORT, viewport);
        observe_save_pixels("cut.ppm", viewport[2], viewport[3]);
        /* A driver's exit handlers would unmap the buffer under the worker. */
        _Exit(0);
    }
}

static void set_up(void) {
    state = (uint64_t)scene_told_number("TEST_SEED", 1);
    random_has_es3 = !strstr((const char *)glGetString(GL_VERSION), "ES 2");
    if (scene_is_told("TEST_WIDE", "1")) {
        first_part = 0;
        end_part = COUNT_OF(parts) - !random_has_es3;
    }
    for (size_t i = first_part; i < end_part; i++) {
        if (parts[i]->set_up) {
            parts[i]->set_up();
        }
    }
}

static const struct random_part *pick_part(void) {
    bool is_other = end_part - first_part > 1 && random_pick(2);
    return is_other ? parts[random_pick((unsigned)end_part)] : &random_pixels;
}

static void draw(int frame) {
    char *cut = getenv("TEST_CUT");
    if (cut && strtol(cut, &cut, 10) == frame) {
        draws_left = atoi(cut + 1);
    }
    for (size_t i = first_part; i < end_part; i++) {
        if (parts[i]->begin_frame) {
            parts[i]->begin_frame(frame);
        }
    }
    for (int i = 0; i < CALLS_IN_A_FRAME; i++) {
        pick_part()->call();
    }
    for (size_t i = end_part; i-- > first_part;) {
        if (parts[i]->end_frame) {
            parts[i]->end_frame(frame);
        }
    }
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

const struct scene scene = {set_up, draw};
