/* Comparing a recording with budgets, or with another. Both need summary_add_stutters first. */
#pragma once

#include "cli/recording/recording.h"

#include <stdio.h>

/* Prints nothing unless every budget can be evaluated. */
bool check_budgets(FILE *out, const struct recording *recording, char *const *budgets, size_t count,
                   size_t *missed, struct error *error);

/* False without memory. */
bool diff_recordings(FILE *out, const struct recording *before, const struct recording *after);

/* Text from a file, with no control character for a terminal to obey. */
struct error printable(const char *text);
