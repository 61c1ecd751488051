/* Timing spans of GL work in the app's context. Call inside a guard. */
#pragma once

#include "frame_debugger/replay.h"
#include "profiler/frozen/timings.h"

struct timer {
    enum timer_kind kind; /* never TIMER_AUTO */
    size_t most_spans;
    GLuint *queries; /* two timestamps a span: those nest with any query of the app's */
    int64_t mark_ns;
    /* After timer_collect */
    struct timed_span *spans;
    double between_ms; /* all that lay outside the spans, by the clock */
};

bool timer_has_queries(void);

bool timer_init(struct timer *timer, enum timer_kind kind, size_t most_spans);
void timer_finish(struct timer *timer);

/* Waits for earlier work. */
void timer_start(struct timer *timer);

void timer_begin_span(struct timer *timer, size_t span);
void timer_end_span(struct timer *timer, size_t span);

/* Waits for the results of the spans from 0, which must all have been timed. */
void timer_collect(struct timer *timer, size_t span_count);

/* One whole replay, by the clock. */
double timer_time_frame(const struct frame *frame, struct replay_visitor visitor);
