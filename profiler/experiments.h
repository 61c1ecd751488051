/* The experiments by name. A set of them is a mask of EXPERIMENT_BIT. */
#pragma once

#include "base/choice.h"

enum experiment_id {
    EXPERIMENT_2X2,
    EXPERIMENT_NULL_VIEWPORT,
    EXPERIMENT_NO_DRAWS,
    EXPERIMENT_FLAT_SHADER,
    EXPERIMENT_NO_VSYNC,
    EXPERIMENT_COUNT,
};

#define EXPERIMENT_BIT(id) (1U << (id))

/* These go in the same masks, and are vhud's own. */
enum {
    ALTER_TO_ONE_PRIMITIVE = EXPERIMENT_BIT(EXPERIMENT_COUNT),
    ALTER_WITHOUT_EDITS = EXPERIMENT_BIT(EXPERIMENT_COUNT + 1),
};

struct experiment {
    const char *name;
    const char *label;
    const char *removes; /* the work that the frame is spared */
};

extern const struct experiment experiments[EXPERIMENT_COUNT];
extern const struct choices experiment_choices;
