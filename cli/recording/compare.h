/* diff and check with their defaults, as the fuzzer runs them. */
#pragma once

#include "cli/recording/check.h"
#include "cli/recording/diff.h"

static inline void diff_recordings(FILE *out, struct recording *before, struct recording *after) {
    struct diff diff = {{{before, 1}, {after, 1}}, .limit_percent = 5};
    if (diff_compare(&diff, &(struct error){0})) {
        diff_print_text(out, &diff, true);
    }
    diff_finish(&diff);
}

static inline bool check_budgets(FILE *out, const struct recording *recording, char *const *budgets,
                                 size_t count, unsigned allowed, size_t *missed,
                                 struct error *error) {
    return check_run(out, &(struct check){recording, budgets, count, allowed}, missed, error);
}
