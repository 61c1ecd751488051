/* A thread's floating-point traps and flags. <fenv.h> would need libm. */
#pragma once

#include <stdint.h>

struct float_state {
    uint32_t control;
    uint32_t status;
    uint32_t sse; /* x86 has a second unit, with both in one register */
};

/* Turns every trap off. The rounding stays the app's, so that a replay computes what it did. */
struct float_state float_state_hold(void);

/* Puts the traps back, and takes back any flag that has been raised since. */
void float_state_restore(struct float_state saved);
