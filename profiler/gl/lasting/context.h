/* What this folder keeps for each of the app's contexts. */
#pragma once

#include "profiler/gl/lasting/covering.h"
#include "profiler/gl/usage/usage.h"

#include <stdlib.h>

struct lasting_context {
    struct known_targets known_targets;
    struct covering_trial covering_trial;
};

/* Whether the app's current call can be followed. If so, `gl_current->lasting` exists. */
static inline bool lasting_enter_context(void) {
    if (!usage_of_state()) {
        return false;
    }
    if (!gl_current->lasting) {
        gl_current->lasting = calloc(1, sizeof *gl_current->lasting);
    }
    return gl_current->lasting != NULL;
}
