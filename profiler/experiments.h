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
    /* Debug views: they recolour the picture, and say nothing of the app's speed. */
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

/* Flags that vhud adds to the mask of one draw. A user cannot set them. */
enum {
    ALTER_TO_ONE_PRIMITIVE = EXPERIMENT_BIT(EXPERIMENT_COUNT),
    ALTER_WITHOUT_EDITS = EXPERIMENT_BIT(EXPERIMENT_COUNT + 1),
    ALTER_NOTHING = EXPERIMENT_BIT(EXPERIMENT_COUNT + 2), /* the draw is spared */
    /* The rest of the target may outlive the frame, so it must not be cleared to black. */
    ALTER_NO_BACKGROUND = EXPERIMENT_BIT(EXPERIMENT_COUNT + 3),
    /* A replay spares the draws that the live frame spared. */
    ALTER_AS_CAPTURED = EXPERIMENT_BIT(EXPERIMENT_COUNT + 4),
    /* A quad that blends an earlier pass in adds that pass's layers to those under it. */
    ALTER_TO_ADD_LAYERS = EXPERIMENT_BIT(EXPERIMENT_COUNT + 5),
};

static inline bool experiments_alter_draws(unsigned experiment_mask) {
    return experiment_mask & ~EXPERIMENT_BIT(EXPERIMENT_NO_VSYNC);
}

struct experiment {
    const char *name;
    const char *label;
    const char *effect; /* the work that it removes, or what it shows */
};

extern const struct experiment experiments[EXPERIMENT_COUNT];
extern const struct choices experiment_choices;
