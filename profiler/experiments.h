/* The experiments by name. A set of them is a mask of EXPERIMENT_BIT. */
#pragma once

#include "base/choice.h"

enum experiment_id {
    EXPERIMENT_2X2,
    EXPERIMENT_NULL_VIEWPORT,
    EXPERIMENT_NO_DRAWS,
    EXPERIMENT_COUNT,
};

#define EXPERIMENT_BIT(id) (1U << (id))

struct experiment {
    const char *name;
    const char *label;
    const char *removes; /* the work that the frame is spared */
};

extern const struct experiment experiments[EXPERIMENT_COUNT];
extern const struct choices experiment_choices;
