/* The two ways to time GPU work, and what is measured with them, as plain data. */
#pragma once

#include "base/choice.h"

enum {
    MAX_USUAL_BACKLOG = 4 /* in frames; a window's swap holds the app back before it is longer */
};

enum timer_kind {
    TIMER_AUTO,   /* only as a value of the setting `timer` */
    TIMER_QUERY,  /* the GPU's own timestamps */
    TIMER_FINISH, /* the CPU's clock, read after a wait for the GPU */
};

extern const struct choices timer_choices;

/* Where the GPU's timestamps tell the truth. Each value allows more than the one before. */
enum stamp_trust {
    STAMPS_UNTRIED,
    STAMPS_NOWHERE,
    STAMPS_BETWEEN_PASSES, /* inside a pass they miss work or end the pass, as on a tiled GPU */
    STAMPS_ANYWHERE,
};

struct timer_calibration {
    enum timer_kind kind; /* for single draws, so TIMER_QUERY only with STAMPS_ANYWHERE */
    /* The test draws on which the timers agreed least; `query_ms` is UNKNOWN without queries. */
    double query_ms;
    double finish_ms;
    double test_draw_ms; /* one filler draw; 0 where no timestamp is trusted */
    /* What the timer adds to a draw that reaches a pixel, and to one that reaches none. */
    double floor_ms;
    double scissored_floor_ms;
    enum stamp_trust trust;
};

struct timed_span {
    double ms;
    double gap_ms; /* since the span before */
};
