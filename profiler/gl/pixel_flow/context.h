/* What this folder keeps for each of the app's contexts. */
#pragma once

#include "profiler/gl/pixel_flow/covering.h"
#include "profiler/gl/usage/usage.h"

#include <stdlib.h>

struct pixel_flow_context {
    struct known_targets known_targets;
    struct covering_trial covering_trial;
};

/* Whether the app's current call can be followed. If so, `gl_current->pixel_flow` exists. */
static inline bool pixel_flow_enter_context(void) {
    if (!usage_of_state()) {
        return false;
    }
    if (!gl_current->pixel_flow) {
        gl_current->pixel_flow = calloc(1, sizeof *gl_current->pixel_flow);
    }
    return gl_current->pixel_flow != NULL;
}
