/* The two ways to time GPU work, and what is measured with them, as plain data. */
#pragma once

#include "base/choice.h"

enum timer_kind {
    TIMER_AUTO,   /* only as a value of the setting `timer` */
    TIMER_QUERY,  /* the GPU's own timestamps */
    TIMER_FINISH, /* the CPU's clock, read after a wait for the GPU */
};

extern const struct choices timer_choices;

struct timer_calibration {
    enum timer_kind kind;
    /* The same test draws by each timer; `query_ms` is UNKNOWN without timer queries. */
    double query_ms;
    double finish_ms;
    double test_draw_ms; /* one of them */
    /* What the timer adds to a draw that reaches a pixel, and to one that reaches none. */
    double floor_ms;
    double scissored_floor_ms;
};

struct timed_span {
    double ms;
    double gap_ms; /* since the span before */
};
