/* Comparing a recording with budgets. */
#pragma once

#include "cli/recording/trust.h"

#include <stdio.h>

struct check {
    const struct recording *recording; /* after summary_add_stutters */
    char *const *budgets;
    size_t count;
    unsigned allowed; /* enum allowance */
    bool is_json;
};

/* Prints nothing unless every budget can be evaluated. */
bool check_run(FILE *out, const struct check *check, size_t *missed, struct error *error);
