/*
 * From a timer's readings to the costs in a profile.
 *
 * Timed one by one, cheap draws measure mostly the timer's overhead. So they are also timed in runs
 * of consecutive draws, and each run's time is divided in proportion to their times alone.
 */
#pragma once

#include "profiler/replay/profile.h"

enum {
    MAX_ROUNDS = 9
};

/* A reading from each round so far. */
struct readings {
    double ms[MAX_ROUNDS];
    size_t count;
};

void readings_add(struct readings *readings, double ms);
double readings_median(struct readings readings);
double readings_noise(struct readings readings);

struct event_timings {
    bool is_draw;
    bool has_textures;
    bool lacks_flat_shader;
    enum variant_refusal flat_refusal;
    struct readings alone[ABLATION_COUNT]; /* all but draws have only the first */
    struct readings gap;                   /* the calls since the event before */
    struct readings share;                 /* of its run's time */
    size_t run;
    double weight; /* in its run */
};

struct timings {
    struct timer_calibration timer;
    struct event_timings *events;
    size_t event_count;
    struct readings whole_frame;
    struct readings between;
};

/* Numbers the events' runs from 0, once they have been timed alone. Returns how many there are. */
size_t timings_plan_runs(struct timings *timings);
void timings_add_runs(struct timings *timings, const struct timed_span *runs);

/* Sets the costs of the profile's events from the readings so far. */
void timings_sum_up(const struct timings *timings, struct profile *profile);
