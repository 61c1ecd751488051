#include "inject/api/experiment_mask.h"

#include <stdbool.h>

atomic_uint experiment_mask_for_draws;

static unsigned user_mask;
static bool is_overridden;

unsigned experiment_mask_of_user(void) {
    return user_mask;
}

void experiment_mask_set_for_user(unsigned mask) {
    user_mask = mask;
    if (!is_overridden) {
        experiment_mask_for_draws = mask;
    }
}

void experiment_mask_override(unsigned mask) {
    is_overridden = true;
    experiment_mask_for_draws = mask;
}

void experiment_mask_end_override(void) {
    is_overridden = false;
    experiment_mask_for_draws = user_mask;
}
