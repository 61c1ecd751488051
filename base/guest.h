/* vhud's own work on a thread of the app's. */
#pragma once

#include <stdbool.h>

/*
 * Runs `work` with enough stack, no floating-point traps and no cancellation. Afterwards errno,
 * dlerror and the floating-point state are as the app had them. It may be nested.
 */
void guest_run(void (*work)(void *data), void *data);

/* Whether this thread is inside guest_run. */
bool guest_is_running(void);
