/*
 * The one owner of which experiments are on. The user chooses some; a diagnosis overrides that
 * choice for a while, and the effective mask is what draws run under.
 */
#pragma once

#include <stdatomic.h>

extern atomic_uint experiment_mask_for_draws; /* written only by this module */

/* For any thread, and cheap enough for each draw. */
static inline unsigned experiment_mask_effective(void) {
    return atomic_load_explicit(&experiment_mask_for_draws, memory_order_relaxed);
}

/* The rest need the session's lock. */
unsigned experiment_mask_of_user(void);
void experiment_mask_set_for_user(unsigned mask);

void experiment_mask_override(unsigned mask);
void experiment_mask_end_override(void);
