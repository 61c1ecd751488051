/* Kinds of work that can be made to limit a frame. */
#pragma once

#include "tests/programs/support/paint.h"

struct plant {
    const char *name;
    void (*run)(struct area area, int amount); /* its time grows with the amount, from 1 on */
    void (*set_up)(void);                      /* may be NULL */
    bool moves_images;
    bool is_cap; /* it fills the frame up to its time, instead of adding that */
};

/* Makes what all of them share. */
void plants_set_up(void);

/* The one that the variable names, set up; NULL if that is unset. Exits on an unknown name. */
const struct plant *plants_choose(const char *variable);

/* One draw, of a random one of five kinds. */
void plants_draw_filler(struct area area, unsigned *seed);

/* How long the CPU and the GPU take over `work`: the best of a few, after one that warms up. */
double plants_time_ms(void (*work)(const void *data), const void *data);
