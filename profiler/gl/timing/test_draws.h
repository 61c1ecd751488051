/* Heavy draws of vhud's own, into a scratch target. */
#pragma once

#include "base/error.h"

/* Inside `work`, each quad_draw is one of them. Leaves the context as it was. */
bool test_draws_run(void (*work)(void *data), void *data, struct error *error);
