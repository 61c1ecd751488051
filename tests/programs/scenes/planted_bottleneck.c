/*
 * A frame of assorted draws from TEST_SEED, with the bottleneck that TEST_PLANT names. The plant
 * grows until, by the clock, it takes 1.5 to 6 times what the rest does, or TEST_STRENGTH times, so
 * it suits any GPU. TEST_SECOND names another plant, which takes TEST_SECOND_PERCENT of the first's
 * time. With TEST_DRAWS, the rest is that many equal draws, and the plant takes a twentieth of
 * their time. With TEST_NEXT_SCENE, the second plant replaces the first once that file exists.
 */
#include "tests/programs/scenes/plants.h"
#include "tests/programs/support/scene.h"

#include <err.h>
#include <limits.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* The rest counts as at least this, since on a fast GPU the present can outweigh the draws. */
static const double min_rest_ms = 2;

struct planting {
    const struct plant *plant;
    struct area area;
    int amount; /* 0 for none */
};

static struct planting first;
static struct planting second;
static unsigned layout_seed;
static int equal_draws;
static int draw_count;
static int planted_draw;
static const char *next_scene;

static float random_between(unsigned *seed, float low, float high) {
    return low + (high - low) * (float)rand_r(seed) / (float)RAND_MAX;
}

static struct area random_area(unsigned *seed, float smallest, float largest) {
    float side = random_between(seed, smallest, largest);
    float x = random_between(seed, 0, 1 - side);
    return (struct area){x, random_between(seed, 0, 1 - side), side, side};
}

static void run_plant(const void *data) {
    const struct planting *planting = data;
    if (planting->amount > 0) {
        planting->plant->run(planting->area, planting->amount);
    }
}

static void draw_unflushed(int frame) {
    unsigned seed = layout_seed;
    paint_clear(0x202020 + frame % 2);
    for (int number = 1; number <= draw_count; number++) {
        if (number == planted_draw && next_scene) {
            run_plant(access(next_scene, F_OK) == 0 ? &second : &first);
        } else if (number == planted_draw) {
            run_plant(&first);
            run_plant(&second);
        } else if (equal_draws) {
            struct area area = random_area(&seed, 0.01F, 0.01F);
            paint_fill(area, (unsigned)rand_r(&seed));
        } else {
            plants_draw_filler(random_area(&seed, 0.03F, 0.25F), &seed);
        }
    }
}

/* Behind a pbuffer's long queue of frames, vhud would probe no new scene. */
static void draw(int frame) {
    draw_unflushed(frame);
    (next_scene ? glFinish : glFlush)();
}

/* After a flush, zink's glFinish may find nothing to wait for. */
static void draw_first_frame(const void *unused) {
    (void)unused;
    draw_unflushed(0);
}

/* Returns the time that it has reached. A step that overshoots would spoil a planned tie. */
static double grow(struct planting *planting, double wanted_ms) {
    double ms = 0;
    while (ms < wanted_ms) {
        double growth = ms > wanted_ms / 2 ? 1.02 * wanted_ms / ms : 2;
        planting->amount = (int)(planting->amount * growth) + 1;
        ms = plants_time_ms(run_plant, planting);
    }
    return ms;
}

static void set_up(void) {
    /* Else llvmpipe's calls cost mostly page faults, which come and go with the heap's layout. */
    mallopt(M_TRIM_THRESHOLD, INT_MAX);
    unsigned seed = (unsigned)scene_told_number("TEST_SEED", 0) * 2654435761U;
    plants_set_up();
    first.plant = plants_choose("TEST_PLANT");
    second.plant = plants_choose("TEST_SECOND");
    if (!first.plant) {
        errx(1, "TEST_PLANT is not set");
    }
    next_scene = getenv("TEST_NEXT_SCENE");
    equal_draws = scene_told_number("TEST_DRAWS", 0);
    draw_count = equal_draws ? equal_draws + 1 : 20 + rand_r(&seed) % 180;
    planted_draw = 1 + rand_r(&seed) % draw_count;
    first.area = equal_draws ? random_area(&seed, 0.1F, 0.3F) : random_area(&seed, 0.3F, 0.7F);
    double strength = equal_draws ? 0.05 : random_between(&seed, 1.5F, 6);
    strength = getenv("TEST_STRENGTH") ? scene_told_number("TEST_STRENGTH", 0) : strength;
    layout_seed = (unsigned)rand_r(&seed);
    second.area = random_area(&seed, 0.3F, 0.7F);

    double rest_ms = plants_time_ms(draw_first_frame, NULL);
    double counted_ms = equal_draws || rest_ms > min_rest_ms ? rest_ms : min_rest_ms;
    double first_ms = grow(&first, (strength + first.plant->is_cap) * counted_ms);
    printf("draw %d of %d: %.2f ms, the rest %.2f ms\n", planted_draw, draw_count, first_ms,
           rest_ms);
    if (second.plant) {
        double share = scene_told_number("TEST_SECOND_PERCENT", 100) / 100.0;
        printf("second plant: %.2f ms\n", grow(&second, share * first_ms));
    }
}

const struct scene scene = {set_up, draw, .never_rests = true};
