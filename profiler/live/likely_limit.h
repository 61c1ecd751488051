/* What seems to limit the running app, from watching it alone. `diagnose` finds out for sure. */
#pragma once

#include "profiler/live/judgement.h"
#include "profiler/live/pacing.h"

struct likely_limit {
    char text[96]; /* empty while nothing is known */
    double share;  /* of the busy time that goes there; UNKNOWN for an idle app */
};

enum {
    LIKELY_LIMIT_FRAMES = 16
};

/* A zeroed one knows nothing. */
struct limit_watch {
    unsigned experiments;
    struct pacing pacing;
    size_t added;
    struct watched_frame frames[LIKELY_LIMIT_FRAMES];

    bool has_leader;
    bool names_unit;
    enum cost leader;
    enum cost peer;
    unsigned dissents; /* the judgements in a row that have named another leader */
    struct likely_limit shown;
};

/* For every frame. A change of experiments starts afresh. */
void limit_watch_note(struct limit_watch *watch, const struct frame_duration *time,
                      unsigned experiment_mask);

/* What is known beside a timed frame. */
struct limit_hints {
    double units_ms[UNIT_COUNT]; /* the live unit loads; may be UNKNOWN */
    bool gpu_time_includes_calls;
    bool has_vsync;    /* the swap interval is above 0, and the pacing follows a display */
    double idle_share; /* of the recent frames, timed or not */
};

/* For a frame whose calls were timed. Updates `shown`. */
void limit_watch_judge(struct limit_watch *watch, const struct watched_frame *frame,
                       const struct limit_hints *hints);

/* What the calls of a frame with that many draws should take, by the timed ones; may be UNKNOWN. */
double limit_watch_calls_ms(const struct limit_watch *watch, double draws);
