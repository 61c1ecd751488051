#include "profiler/gl/timing/span_timer.h"

#include "base/number.h"
#include "base/real_time.h"
#include "gl/context.h"
#include "gl/guard.h"

#include <assert.h>
#include <stdlib.h>

bool span_timer_init(struct span_timer *spans, enum timer_kind kind, size_t max_spans) {
    assert(gl_guard_is_active());
    *spans = (struct span_timer){{kind}, 2 * max_spans + 2};
    struct timer *timer = &spans->timer;
    timer->stamps_ms = calloc(spans->capacity, sizeof *timer->stamps_ms);
    if (kind != TIMER_QUERY) {
        return timer->stamps_ms != NULL;
    }
    timer->queries = calloc(spans->capacity, sizeof *timer->queries);
    if (timer->queries) {
        GL_BY_FEATURE(TIMER, GenQueries)((GLsizei)spans->capacity, timer->queries);
    }
    return timer->stamps_ms && timer->queries;
}

void span_timer_finish(struct span_timer *spans) {
    if (spans->timer.queries) {
        GL_BY_FEATURE(TIMER, DeleteQueries)((GLsizei)spans->capacity, spans->timer.queries);
    }
    free(spans->timer.queries);
    free(spans->timer.stamps_ms);
}

void span_timer_start(struct span_timer *spans) {
    spans->timer.count = 0;
    timer_stamp(&spans->timer);
}

void span_timer_begin_span(struct span_timer *spans) {
    assert(spans->timer.count % 2 == 1 && spans->timer.count + 3 <= spans->capacity);
    timer_stamp(&spans->timer);
}

void span_timer_end_span(struct span_timer *spans) {
    assert(spans->timer.count % 2 == 0);
    timer_stamp(&spans->timer);
}

/* The GPU's clock may jump back. Callers take medians, which drop such a reading. */
static double ms_before(const struct timer *timer, size_t stamp) {
    return MAX_OF(timer->stamps_ms[stamp] - timer->stamps_ms[stamp - 1], 0);
}

double span_timer_stop(struct span_timer *spans) {
    struct timer *timer = &spans->timer;
    assert(timer->count % 2 == 1);
    timer_stamp(timer);
    if (timer->kind == TIMER_QUERY) {
        gl_Finish();
    }
    spans->stopped_ns = real_time_ns();
    timer_read(timer);
    double between_ms = 0;
    for (size_t stamp = 1; stamp < timer->count; stamp += 2) {
        between_ms += ms_before(timer, stamp);
    }
    return between_ms;
}

int64_t span_timer_started_ns(const struct span_timer *spans) {
    return spans->stopped_ns - (int64_t)(timer_elapsed_ms(&spans->timer) * NS_PER_MS);
}

struct timed_span span_timer_span(const struct span_timer *spans, size_t span) {
    assert(2 * span + 3 < spans->timer.count);
    return (struct timed_span){
        .ms = ms_before(&spans->timer, 2 * span + 2),
        .gap_ms = ms_before(&spans->timer, 2 * span + 1),
    };
}
