/*
 * A software renderer's threads may have to share a core, with each other or with the app's. One
 * reading of a draw then takes twice as long as the next, but their CPU time stays the same.
 */
#pragma once

#include <stddef.h>

struct crowded_reading {
    double ms;         /* by the clock */
    double issuing_ms; /* the CPU time of the thread that drew, and of the driver's helpers */
    double shading_ms; /* that of the renderer's threads; 0 if it is not known */
};

/* For readings of the same pixels: the least time that any took for each ms of shading, or 0. */
double crowding_best_pace(const struct crowded_reading *readings, size_t count);

/* The reading's time at that pace. A wait adds `floor_ms` to it. */
double crowding_undo(struct crowded_reading reading, double pace, double floor_ms);
