/* Timing spans of GL work in the app's context. Call inside a guard. */
#pragma once

#include "gl/driver.h"
#include "profiler/replay/timings.h"

struct timer {
    enum timer_kind kind; /* never TIMER_AUTO */
    size_t max_spans;
    GLuint *queries; /* two timestamps a span, and two around all: those nest with the app's */
    int64_t mark_ns;
    /* After timer_collect */
    struct timed_span *spans;
    double between_ms; /* all that lay outside the spans */
};

bool timer_has_queries(void);

bool timer_init(struct timer *timer, enum timer_kind kind, size_t max_spans);
void timer_finish(struct timer *timer);

/* Earlier work does not count. */
void timer_start(struct timer *timer);

void timer_begin_span(struct timer *timer, size_t span);
void timer_end_span(struct timer *timer, size_t span);

/* Waits for the results of the spans from 0, which must all have been timed. */
void timer_collect(struct timer *timer, size_t span_count);
