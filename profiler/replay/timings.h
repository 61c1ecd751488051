/*
 * From a timer's readings to the costs in a profile.
 *
 * Timed one by one, cheap draws measure mostly the timer's overhead. So they are also timed in runs
 * of consecutive draws, and each run's time is divided in proportion to their times alone.
 *
 * In a frame of very many events, a survey finds those that are worth timing one by one. The others
 * are pooled: they are timed only together with their neighbours.
 */
#pragma once

#include "profiler/replay/profile.h"
#include "profiler/replay/readings.h"

struct event_timings {
    enum frame_event_kind kind;
    bool is_one_quad;   /* or less */
    double setup_share; /* of its raster time; above 0 for a fine mesh */
    bool has_textures;
    bool lacks_flat_shader;
    bool lacks_scissor;
    enum variant_refusal flat_refusal;
    struct readings alone[ABLATION_COUNT]; /* all but draws have only the first */
    struct readings gap;                   /* the calls since the event before */
    struct readings share;                 /* of its run's time */
    struct readings isolated;              /* with the GPU drained before it */
    struct readings isolated_cut;          /* the same, scissored and cut to one primitive */
    bool may_be_hidden;                    /* by the work before it */
    bool is_pooled;
    double surveyed_ms; /* sets its share of its pool's time */
    size_t run;
    double weight; /* in its run */
};

struct timings {
    struct timer_calibration timer;
    struct event_timings *events;
    size_t event_count;
    bool has_transfer_calls;
    bool has_read_backs;
    struct readings whole_frame;
    struct readings between;
};

/* Its time alone, without the timer's overhead. It is never 0. */
double timings_weigh(const struct timings *timings, const struct event_timings *event);
double timings_weigh_all(const struct timings *timings);

/* Numbers the events' runs from 0, once they have been timed alone. Returns how many there are. */
size_t timings_plan_runs(struct timings *timings);
void timings_add_runs(struct timings *timings, const struct timed_span *runs);

/* Whether a costly call, such as an upload, lies just before it and so must end a run. */
bool timings_has_gap(const struct timings *timings, const struct event_timings *event);

/* Picks the draws that are to be timed in isolation, and returns how many there are. */
size_t timings_find_hidden(struct timings *timings);

/* Whether the timer has lost much of the frame, of which the calls alone take `calls_ms`. */
bool timings_miss_the_frame(const struct timings *timings, double calls_ms);

/* Sets the costs of the profile's events from the readings so far. */
void timings_sum_up(const struct timings *timings, struct profile *profile);

/* The largest of a draw's units, if it stands out from the noise of its readings. */
enum unit timings_find_bound(const struct timings *timings, const struct event_timings *event,
                             const struct profile_cost *cost);
