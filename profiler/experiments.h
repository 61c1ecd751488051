/* The experiments by name. A set of them is a mask of EXPERIMENT_BIT. */
#pragma once

#include "base/choice.h"

enum experiment_id {
    EXPERIMENT_2X2,
    EXPERIMENT_NULL_VIEWPORT,
    EXPERIMENT_NO_DRAWS,
    EXPERIMENT_FLAT_SHADER,
    EXPERIMENT_WIREFRAME,
    EXPERIMENT_OVERDRAW,
    EXPERIMENT_SHADER_MAP,
    EXPERIMENT_MIP_COLORS,
    EXPERIMENT_NO_BLEND,
    EXPERIMENT_NO_FILTERING,
    EXPERIMENT_NO_VSYNC,
    EXPERIMENT_COUNT,
};

#define EXPERIMENT_BIT(id) (1U << (id))

enum {
    /* These are for looking at, and say nothing of the app's speed. */
    PICTURE_EXPERIMENTS =
        EXPERIMENT_BIT(EXPERIMENT_WIREFRAME) | EXPERIMENT_BIT(EXPERIMENT_OVERDRAW) |
        EXPERIMENT_BIT(EXPERIMENT_SHADER_MAP) | EXPERIMENT_BIT(EXPERIMENT_MIP_COLORS),
    FLAT_COLOR_EXPERIMENTS = EXPERIMENT_BIT(EXPERIMENT_FLAT_SHADER) |
                             EXPERIMENT_BIT(EXPERIMENT_OVERDRAW) |
                             EXPERIMENT_BIT(EXPERIMENT_SHADER_MAP),
    BLENDING_EXPERIMENTS = EXPERIMENT_BIT(EXPERIMENT_NO_BLEND) |
                           EXPERIMENT_BIT(EXPERIMENT_OVERDRAW) |
                           EXPERIMENT_BIT(EXPERIMENT_SHADER_MAP),
};

/* These go in the same masks, and are vhud's own. */
enum {
    ALTER_TO_ONE_PRIMITIVE = EXPERIMENT_BIT(EXPERIMENT_COUNT),
    ALTER_WITHOUT_EDITS = EXPERIMENT_BIT(EXPERIMENT_COUNT + 1),
    ALTER_NOTHING = EXPERIMENT_BIT(EXPERIMENT_COUNT + 2), /* the draw is spared */
    ALTER_NO_BACKGROUND = EXPERIMENT_BIT(EXPERIMENT_COUNT + 3),
    ALTER_AS_CAPTURED =
        EXPERIMENT_BIT(EXPERIMENT_COUNT + 4), /* a replay spares what the frame did */
};

static inline bool experiments_alter_draws(unsigned experiment_mask) {
    return experiment_mask & ~EXPERIMENT_BIT(EXPERIMENT_NO_VSYNC);
}

struct experiment {
    const char *name;
    const char *label;
    const char *effect; /* the work that the frame is spared, or what is shown */
};

extern const struct experiment experiments[EXPERIMENT_COUNT];
extern const struct choices experiment_choices;
