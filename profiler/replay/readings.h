/* Repeated readings of one time. */
#pragma once

#include <stddef.h>

enum {
    MAX_READINGS = 9
};

struct readings {
    double ms[MAX_READINGS];
    size_t count;
};

/* Any beyond MAX_READINGS are dropped. */
void readings_add(struct readings *readings, double ms);

/* UNKNOWN for none. */
double readings_median(struct readings readings);

/* The median absolute deviation, and the median's 95% margin. Both need two readings. */
double readings_noise(struct readings readings);
double readings_margin(struct readings readings);
