/* Timing spans of GL work in the app's context. Call inside a guard. */
#pragma once

#include "gl/driver.h"
#include "profiler/profile.h"

struct timer {
    enum timer_kind kind; /* never TIMER_AUTO */
    size_t span_count;
    GLuint *queries; /* two timestamps a span: those nest with any query of the app's */
    double *ms;      /* for each span, after timer_collect */
    int64_t began_ns;
};

bool timer_has_queries(void);

bool timer_init(struct timer *timer, enum timer_kind kind, size_t span_count);
void timer_finish(struct timer *timer);

void timer_begin_span(struct timer *timer, size_t span);
void timer_end_span(struct timer *timer, size_t span);

/* Waits for the results. Every span must have been timed. */
void timer_collect(struct timer *timer);
