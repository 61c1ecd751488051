/* Comparing a recording with budgets, or with another. Both need summary_add_stutters first. */
#pragma once

#include "cli/recording/recording.h"

#include <stdio.h>

/* What a budget may be met by, though it is not the whole of a plain run. */
enum allowance {
    ALLOW_PARTIAL = 1 << 0,
    ALLOW_ALTERED = 1 << 1,
    ALLOW_STALE = 1 << 2,
    ALLOW_ALL = ALLOW_PARTIAL | ALLOW_ALTERED | ALLOW_STALE,
};

/* Whether budgets may be checked on it. `allowed` is a mask of allowances. */
bool check_is_trusted(const struct recording *recording, unsigned allowed, struct error *error);

/* Prints nothing unless every budget can be evaluated. */
bool check_budgets(FILE *out, const struct recording *recording, char *const *budgets, size_t count,
                   unsigned allowed, size_t *missed, struct error *error);

/* False without memory. */
bool diff_recordings(FILE *out, const struct recording *before, const struct recording *after);

/* Text from a file, with no control character for a terminal to obey. */
struct error printable(const char *text);
