/* How much each of the app's programs has drawn in a period of frames. Safe on any thread. */
#pragma once

#include "profiler/recording/entries.h"

#include <stdatomic.h>

struct program_counts {
    uint64_t binds;
    uint64_t draws;
    uint64_t triangles;
    uint64_t unsized_draws;
};

/* An API counts by itself, with no lock, and adds its counts when it sees that this has changed. */
extern atomic_uint program_totals_period;

void program_totals_add(const char *name, const struct program_counts *counts);

/* `flush` is called as a period ends, to add what the presenting thread has counted. */
void program_totals_set_flush(void (*flush)(void));

/* Ends the period. */
void program_totals_write(struct entries *entries, uint64_t frame, uint64_t frame_count);
