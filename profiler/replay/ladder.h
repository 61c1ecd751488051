/*
 * The totals of a frame, from replays of all of it. Each rung of the ladder removes one more kind
 * of work, and what that saves is the time of that kind.
 *
 * No timestamp lies inside such a replay, so the timer's overhead does not grow with the draws, and
 * the savings add up to the whole.
 */
#pragma once

#include "profiler/replay/timed_replay.h"
#include "profiler/replay/timings.h"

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

/* It starts zeroed. A rung that would remove nothing from the frame gets no readings. */
struct ladder {
    struct readings readings[RUNG_COUNT];
    struct issue_history history[RUNG_COUNT];
};

/* Takes one reading, and returns false if the rung does not apply. It needs the events' traits. */
bool ladder_time(struct ladder *ladder, enum rung rung, const struct timings *timings,
                 struct timed_replay *replay);

/* What the frame's read-backs into main memory take, which other replays leave out. */
double ladder_read_backs_ms(const struct ladder *ladder);

/* What the calls between the events take when there are no events. */
double ladder_calls_ms(const struct ladder *ladder);

/* After a whole number of rounds, in each of which every rung was timed. */
struct totals ladder_sum_up(const struct ladder *ladder, const struct timings *timings);
