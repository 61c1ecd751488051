/* What differed between runs, apart from the app. */
#pragma once

#include "cli/recording/change.h"

/* The share of the machine's CPU time that other processes took, in percent, or UNKNOWN. */
double machine_other_load(const struct recording *recording);

enum {
    MACHINE_MAX_WARNINGS = 9
};

struct machine_warnings {
    struct error items[MACHINE_MAX_WARNINGS]; /* with the files' own text, unchecked */
    size_t count;
};

void machine_compare(const struct runs sides[SIDE_COUNT], struct machine_warnings *warnings);
