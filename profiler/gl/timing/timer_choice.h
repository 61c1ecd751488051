/* The one place that decides whether a context's timestamp queries are used. */
#pragma once

#include "profiler/gpu_timer.h"

/* What has been found out about one context. It starts zeroed. */
struct timer_facts {
    bool has_asked_driver;
    bool has_queries;
    bool is_calibrated;
    bool queries_agree;
    enum timer_kind last_choice; /* so that only a change is logged */
};

/* Whether the current context has timestamp queries. */
bool timer_has_queries(void);

/* Takes the time of the same test draws by each timer. `query_ms` may be UNKNOWN. */
void timer_note_calibration(struct timer_facts *facts, double query_ms, double finish_ms);

/*
 * TIMER_QUERY or TIMER_FINISH, for the current context, whose facts these are. The setting decides,
 * or else the driver's quirks, or else the last calibration. It never runs a calibration.
 */
enum timer_kind timer_choose(struct timer_facts *facts, enum timer_kind setting);
