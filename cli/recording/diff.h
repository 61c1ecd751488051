/* Comparing the runs of two sides, figure by figure. */
#pragma once

#include "cli/recording/machine.h"

#include <stdio.h>

enum gate_outcome {
    GATE_PASSED,
    GATE_UNCLEAR, /* over the limit, but not beyond the noise */
    GATE_FAILED,
};

enum {
    DIFF_GATE_COUNT = 2
};

struct diff {
    struct runs sides[SIDE_COUNT];
    double limit_percent; /* of --fail-over; UNKNOWN without it */
    /* The results */
    ARRAY(struct change) changes;
    struct machine_warnings warnings;
    struct gate {
        struct change change;
        enum gate_outcome outcome;
    } gates[DIFF_GATE_COUNT]; /* only with a limit */
    bool has_failed;
};

/* With a limit, it refuses runs that are too short to tell. Call diff_finish either way. */
bool diff_compare(struct diff *diff, struct error *error);

/* Frees the results. */
void diff_finish(struct diff *diff);

/* In diff_output.c. Both leave out what has not changed, unless `shows_all`. */
void diff_print_text(FILE *out, const struct diff *diff, bool shows_all);

/* False without memory. */
bool diff_print_json(FILE *out, const struct diff *diff, bool shows_all);
