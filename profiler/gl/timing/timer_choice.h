/* The one place that decides where a context's timestamp queries are trusted, live and frozen. */
#pragma once

#include "profiler/gpu_timer.h"

/* What has been found out about one context. It starts zeroed. */
struct timer_facts {
    bool has_asked_driver;
    bool has_queries;
    enum stamp_trust tried; /* as the test draws showed */
    bool has_missed_work;   /* in a profile */
    bool is_calibrated;
    struct timer_calibration calibration;
    enum stamp_trust last_trust; /* so that only a change is logged */
};

/* Whether the current context has timestamp queries. */
bool timer_has_queries(void);

/* Whether two times of the same work are close enough. `query_ms` may be UNKNOWN. */
bool timers_agree(double query_ms, double finish_ms);

/* Timestamps inside a pass have missed some of a real frame's work. */
void timer_note_missed_work(struct timer_facts *facts);

/*
 * For the current context, whose facts these are. The setting decides, or else the driver's quirks
 * and the calibration, whichever allows less. STAMPS_UNTRIED while that needs a calibration.
 */
enum stamp_trust timer_trust(struct timer_facts *facts, enum timer_kind setting);

/* The timer for single draws. */
static inline enum timer_kind timer_for_draws(enum stamp_trust trust) {
    return trust == STAMPS_ANYWHERE ? TIMER_QUERY : TIMER_FINISH;
}
