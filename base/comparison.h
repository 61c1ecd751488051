/* "NAME < NUMBER" and its kin, as triggers and budgets are written. */
#pragma once

#include "base/error.h"

struct comparison {
    char name[96];
    const char *sign;
    unsigned outcomes; /* those that meet it; a bit each for less, equal and greater */
    double limit;
};

bool comparison_parse(struct comparison *comparison, const char *text, size_t length,
                      struct error *error);

/* An unknown value meets none. */
bool comparison_holds(const struct comparison *comparison, double value);
