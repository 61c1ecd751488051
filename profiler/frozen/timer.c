#include "profiler/frozen/timer.h"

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

bool timer_init(struct timer *timer, enum timer_kind kind, size_t most_spans) {
    *timer = (struct timer){kind, most_spans};
    timer->spans = calloc(most_spans + 1, sizeof *timer->spans);
    if (kind != TIMER_QUERY) {
        return timer->spans != NULL;
    }
    timer->queries = calloc(2 * most_spans + 1, sizeof *timer->queries);
    if (timer->queries) {
        GL_BY_FEATURE(TIMER, GenQueries)((GLsizei)(2 * most_spans), timer->queries);
    }
    return timer->spans && timer->queries;
}

void timer_finish(struct timer *timer) {
    if (timer->queries) {
        GL_BY_FEATURE(TIMER, DeleteQueries)((GLsizei)(2 * timer->most_spans), timer->queries);
    }
    free(timer->queries);
    free(timer->spans);
    *timer = (struct timer){0};
}

static double take_lap(struct timer *timer) {
    int64_t last_ns = timer->mark_ns;
    timer->mark_ns = real_time_ns();
    return ns_to_ms(timer->mark_ns - last_ns);
}

/* Returns the clock's time since the last mark. */
static double mark(struct timer *timer, size_t query) {
    if (timer->queries) {
        GL_BY_FEATURE(TIMER, QueryCounter)(timer->queries[query], GL_TIMESTAMP);
    } else {
        gl_wait();
    }
    return take_lap(timer);
}

void timer_start(struct timer *timer) {
    gl_wait();
    timer->mark_ns = real_time_ns();
    timer->between_ms = 0;
}

void timer_begin_span(struct timer *timer, size_t span) {
    timer->spans[span].gap_ms = mark(timer, 2 * span);
    timer->between_ms += timer->spans[span].gap_ms;
}

void timer_end_span(struct timer *timer, size_t span) {
    timer->spans[span].ms = mark(timer, 2 * span + 1);
}

/* The disjoint flag is left for the app, since reading clears it. Medians drop a disjoint pass. */
void timer_collect(struct timer *timer, size_t span_count) {
    gl_wait();
    timer->between_ms += take_lap(timer);
    for (size_t span = 0; timer->queries && span < span_count; span++) {
        gl_GetQueryObjectui64v_type *read = GL_BY_FEATURE(TIMER, GetQueryObjectui64v);
        GLuint64 began = 0;
        GLuint64 ended = 0;
        read(timer->queries[2 * span], GL_QUERY_RESULT, &began);
        read(timer->queries[2 * span + 1], GL_QUERY_RESULT, &ended);
        timer->spans[span].ms = ended > began ? ns_to_ms((int64_t)(ended - began)) : 0;
    }
}

double timer_time_frame(const struct frame *frame, struct replay_visitor visitor) {
    struct timer timer = {TIMER_FINISH};
    replay_rewind(frame);
    timer_start(&timer);
    replay_play(frame, REPLAY_WHOLE_FRAME, visitor);
    timer_collect(&timer, 0);
    return timer.between_ms;
}
