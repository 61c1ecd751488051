/* The readings of several kinds of work that take turns, on a machine whose speed changes. */
#pragma once

#include <stddef.h>

enum {
    MAX_TURNS = 81
};

/* Of one kind. It starts zeroed. A sweep gives one turn to each kind that takes any. */
struct turns {
    double ms[MAX_TURNS];
    size_t count;
};

/* Drops those beyond MAX_TURNS. */
void turns_add(struct turns *turns, double ms);

/* The time of `kinds[which]`, in a form that can be subtracted from those of the others. */
double turns_typical_ms(const struct turns *kinds, size_t kind_count, size_t which);
