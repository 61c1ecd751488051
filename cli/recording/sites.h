/* The names that an annotated recording brings along, for a machine that lacks the app's files. */
#pragma once

#include "cli/recording/recording.h"

/* Each hands its entry to stacks/symbols.h. An invalid one fails `body`. False without memory. */
bool sites_read_site(const struct recording *recording, struct cursor *body);
bool sites_read_problem(const struct recording *recording, struct cursor *body);
