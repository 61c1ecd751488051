/* Issuing one of the running app's draws again, down the ladder, where nothing of the app's is. */
#pragma once

#include "gl/draw.h"
#include "profiler/units.h"

struct probe {
    const struct gl_draw *draw;
    double ms_in_place; /* by the clock around glFinish */
    double expected_ms;

    double units[UNIT_COUNT];
    double floor_ms;   /* what that clock adds */
    double drawing_ms; /* all that the ablations took */
};

/* Just after the app's own draw. Returns why it could not be done, or NULL. */
const char *probe_run(struct probe *probe);
