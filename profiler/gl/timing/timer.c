#include "profiler/gl/timing/timer.h"

#include "base/number.h"
#include "base/real_time.h"
#include "gl/context.h"
#include "gl/wait.h"

#include <stdlib.h>

bool timer_has_queries(void) {
    GLint bits = 0;
    if (gl_has(GL_FEATURE_TIMER)) {
        GL_BY_FEATURE(TIMER, GetQueryiv)(GL_TIMESTAMP, GL_QUERY_COUNTER_BITS, &bits);
    }
    return bits > 0;
}

static GLsizei count_queries(const struct timer *timer) {
    return (GLsizei)(2 * timer->max_spans + 2);
}

bool timer_init(struct timer *timer, enum timer_kind kind, size_t max_spans) {
    *timer = (struct timer){kind, max_spans};
    timer->spans = calloc(max_spans + 1, sizeof *timer->spans);
    if (kind != TIMER_QUERY) {
        return timer->spans != NULL;
    }
    timer->queries = calloc((size_t)count_queries(timer), sizeof *timer->queries);
    if (timer->queries) {
        GL_BY_FEATURE(TIMER, GenQueries)(count_queries(timer), timer->queries);
    }
    return timer->spans && timer->queries;
}

void timer_finish(struct timer *timer) {
    if (timer->queries) {
        GL_BY_FEATURE(TIMER, DeleteQueries)(count_queries(timer), timer->queries);
    }
    free(timer->queries);
    free(timer->spans);
    *timer = (struct timer){0};
}

/* Returns the clock's time since the last mark. Queries are read later instead. */
static double mark(struct timer *timer, size_t query) {
    if (timer->queries) {
        GL_BY_FEATURE(TIMER, QueryCounter)(timer->queries[query], GL_TIMESTAMP);
        return 0;
    }
    gl_wait();
    int64_t last_ns = timer->mark_ns;
    timer->mark_ns = real_time_ns();
    return ns_to_ms(timer->mark_ns - last_ns);
}

void timer_start(struct timer *timer) {
    mark(timer, 2 * timer->max_spans);
    timer->between_ms = 0;
}

void timer_begin_span(struct timer *timer, size_t span) {
    timer->spans[span].gap_ms = mark(timer, 2 * span);
    timer->between_ms += timer->spans[span].gap_ms;
}

void timer_end_span(struct timer *timer, size_t span) {
    timer->spans[span].ms = mark(timer, 2 * span + 1);
}

/* The time since the query that was read before. */
static double read_lap(struct timer *timer, size_t query) {
    GLuint64 ns = 0;
    GL_BY_FEATURE(TIMER, GetQueryObjectui64v)(timer->queries[query], GL_QUERY_RESULT, &ns);
    int64_t lap_ns = (int64_t)(ns - (GLuint64)timer->mark_ns);
    timer->mark_ns = (int64_t)ns;
    return ns_to_ms(MAX_OF(lap_ns, 0));
}

/* The disjoint flag is left for the app, since reading clears it. Medians drop a disjoint pass. */
void timer_collect(struct timer *timer, size_t span_count) {
    size_t last_query = 2 * timer->max_spans + 1;
    timer->between_ms += mark(timer, last_query);
    if (!timer->queries) {
        return;
    }
    gl_wait();
    read_lap(timer, last_query - 1);
    for (size_t span = 0; span < span_count; span++) {
        timer->spans[span].gap_ms = read_lap(timer, 2 * span);
        timer->spans[span].ms = read_lap(timer, 2 * span + 1);
        timer->between_ms += timer->spans[span].gap_ms;
    }
    timer->between_ms += read_lap(timer, last_query);
}
