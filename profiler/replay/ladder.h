/*
 * The totals of a frame, from replays of all of it. Each rung of the ladder removes one more kind
 * of work, and what that saves is the time of that kind.
 *
 * A saving can be negative: a flat shader may be slower than a draw's own, and work that a
 * neighbour hid may come to light. Lest that cancel what another draw saves, the costly events are
 * timed apart, and each portion of the frame is divided within its own time. The cheap events are
 * one portion, so the timer's overhead does not grow with the draws.
 */
#pragma once

#include "profiler/replay/timed_replay.h"
#include "profiler/replay/timings.h"
#include "profiler/turns.h"

/* Altering each draw takes time too, so each altered rung is held against a scissored twin. */
enum rung {
    RUNG_FULL,
    RUNG_SCISSORED,
    RUNG_TINY,
    RUNG_TINY_ATTRIBUTABLE, /* with the draws that refuse an ablation scissored */
    RUNG_TINY_SCISSORED,
    RUNG_FLAT,
    RUNG_FLAT_COARSE, /* with the fine meshes scissored */
    RUNG_FLAT_SCISSORED,
    RUNG_CUT, /* each draw is scissored and cut to one primitive */
    RUNG_NO_DISPATCHES,
    RUNG_NO_BLITS, /* nor clears */
    RUNG_CALLS,    /* only the calls between the events */
    RUNG_STATE,    /* of those, only the ones that move no data */
    RUNG_READ_BACKS,
    RUNG_COUNT,
};

enum {
    MAX_APART = 100
};

/* A rung that would remove nothing from a portion gives it no readings. */
struct portion {
    struct readings readings[RUNG_COUNT]; /* one for each round */
    struct turns turns[RUNG_COUNT];       /* of all the rounds */
    size_t event;                         /* if it is timed apart */
    double setup_share;                   /* of the raster time of its fine meshes */
};

/* It starts zeroed. */
struct ladder {
    struct portion portions[1 + MAX_APART]; /* the rest of the frame, then the costly events */
    size_t apart_count;
    struct issue_history history[RUNG_COUNT];
};

/* Comes before the first rung, and needs each event's time alone. */
void ladder_set_apart(struct ladder *ladder, const struct timings *timings);

/*
 * A round calls it for each rung in order. It returns false if it had nothing to do: the rung does
 * not apply, or the frame is so short that the first call timed them all. It needs the events'
 * traits.
 */
bool ladder_time(struct ladder *ladder, enum rung rung, const struct timings *timings,
                 struct timed_replay *replay);

/* What the frame's read-backs into main memory take, which other replays leave out. */
double ladder_read_backs_ms(const struct ladder *ladder);

/* What the calls between the events take when there are no events. */
double ladder_calls_ms(const struct ladder *ladder);

/* After a whole number of rounds, in each of which every rung was timed. */
struct totals ladder_sum_up(const struct ladder *ladder, const struct timings *timings);

/* Likewise. Sets a time for each total, and returns the portion's whole time. */
double ladder_divide(const struct ladder *ladder, size_t portion, double *parts);
