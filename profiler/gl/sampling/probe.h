/* Splitting a draw of the running app into units, by timing its ablations in a scratch image. */
#pragma once

#include "base/variant_refusal.h"
#include "gl/draw.h"
#include "profiler/units.h"

struct probe {
    const struct gl_draw *draw;
    double app_draw_ms; /* the app's own draw, by TIMER_FINISH */
    double expected_ms; /* from its span in the frame before */

    /* The results */
    double units[UNIT_COUNT];
    double floor_ms;   /* the timer's overhead */
    double drawing_ms; /* of all the ablations */
    enum variant_refusal flat_refusal;
};

/* Just after the app's own draw. Returns why it could not be done, or NULL. */
const char *probe_run(struct probe *probe);
