/* Finding out where timestamps are right, by timing test draws with them and the clock at once. */
#pragma once

#include "profiler/gpu_timer.h"

struct stamp_trials {
    /* The most that the driver's quirks allow. The trials that could only show more are skipped. */
    enum stamp_trust limit;

    /* The results. The times are those of the test draws on which the timers agreed least. */
    enum stamp_trust trust;
    double query_ms;
    double finish_ms;
};

/* Inside test_draws_run, whose target must have the window's size to span as many tiles. */
void stamp_trials_run(struct stamp_trials *trials);
