/* The times of many recent frames: how they are spread, and how slow the slowest are. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    LOWS_FRAMES = 10000,
    LOWS_BINS = 30,
};

/* A zeroed one is empty. */
struct lows {
    float ms[LOWS_FRAMES];
    uint64_t added;
};

struct spread {
    size_t frames;
    /* The means of the slowest hundredth and thousandth; UNKNOWN with fewer frames than that. */
    double low_ms;
    double lowest_ms;
    double top_ms; /* where the bins end; the last takes all that are slower */
    unsigned bins[LOWS_BINS];
};

void lows_add(struct lows *lows, double frame_ms);
struct spread lows_spread(const struct lows *lows);
