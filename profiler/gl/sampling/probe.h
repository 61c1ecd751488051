/* Issuing one of the running app's draws again, down the ladder, where nothing of the app's is. */
#pragma once

#include "gl/copy/pixels.h"
#include "gl/draw.h"
#include "profiler/units.h"

struct probe_scratch {
    struct attachment image;
    struct gl_level level;
};

typedef void probe_work(void *data, const struct probe_scratch *scratch);

/*
 * Runs `work` with a scratch target bound, if the next draw has none of the hazards. Else says why
 * not, to follow "because". If none is given, one is made that holds the viewport.
 */
const char *probe_aside(unsigned hazards, const struct probe_scratch *given, probe_work *work,
                        void *data);

/* Needs a guard, as that work has. The pixels have no data if it fails. */
void probe_read(const struct probe_scratch *scratch, struct pixels *pixels);

/* Frees both. Negative if either was not read. */
int64_t probe_count_differing(struct pixels *one, struct pixels *other);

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
