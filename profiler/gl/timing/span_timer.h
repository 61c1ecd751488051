/* Timing consecutive spans of vhud's own GL work, while the app makes no call. */
#pragma once

#include "profiler/gl/timing/timer.h"

#include <stdint.h>

/* Its timestamps are one at the start, two for each span, and one at the stop. */
struct span_timer {
    struct timer timer;
    size_t capacity;
    int64_t stopped_ns;
};

/* False without memory. span_timer_finish is due either way. */
bool span_timer_init(struct span_timer *spans, enum timer_kind kind, size_t max_spans);
void span_timer_finish(struct span_timer *spans);

/* Forgets the earlier spans. Earlier work does not count. */
void span_timer_start(struct span_timer *spans);

void span_timer_begin_span(struct span_timer *spans);
void span_timer_end_span(struct span_timer *spans);

/* Waits for the results, and returns the time that lay outside the spans. */
double span_timer_stop(struct span_timer *spans);

/* After the stop: when the GPU reached the start, by real_time_ns. It errs on the late side. */
int64_t span_timer_started_ns(const struct span_timer *spans);

/* After the stop. Spans count from 0. */
struct timed_span span_timer_span(const struct span_timer *spans, size_t span);
