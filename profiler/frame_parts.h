/* One frame's time, and where it went. */
#pragma once

#include "base/time_account.h"

/* In ms. Together they make up the frame's time, less the disturbance that was taken out. */
struct frame_parts {
    /*
     * Unless the frame's calls were timed, PART_APP holds the calls too, and any sleep that no hook
     * has seen.
     */
    bool is_timed;
    double ms[PART_COUNT];
};

/* In ms. Any may be UNKNOWN, and all are for a first frame and for a frozen one. */
struct frame_duration {
    double frame_ms;
    double busy_ms;
    double disturbed_ms; /* what was taken out */
    double own_ms;       /* all that vhud's disturbances cost, even where a frame cap absorbed it */
    double timing_ms;    /* the share of that which timing the calls cost */
    struct frame_parts parts;

    /* CPU time, without the disturbances */
    double thread_cpu_ms;
    double process_cpu_ms;
    double driver_threads_ms; /* of the driver's helpers, such as glthread */
    double app_threads_ms;    /* of the app's other threads; only if the calls were timed */
};
