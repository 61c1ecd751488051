#include "profiler/timer.h"

#include "base/real_time.h"
#include "gl/context.h"

#include <stdlib.h>

bool timer_has_queries(void) {
    GLint bits = 0;
    if (gl_has(GL_FEATURE_TIMER)) {
        GL_BY_FEATURE(TIMER, GetQueryiv)(GL_TIMESTAMP, GL_QUERY_COUNTER_BITS, &bits);
    }
    return bits > 0;
}

bool timer_init(struct timer *timer, enum timer_kind kind, size_t span_count) {
    *timer = (struct timer){kind, span_count};
    timer->ms = calloc(span_count + 1, sizeof *timer->ms);
    if (kind != TIMER_QUERY) {
        return timer->ms != NULL;
    }
    timer->queries = calloc(2 * span_count + 1, sizeof *timer->queries);
    if (timer->queries) {
        GL_BY_FEATURE(TIMER, GenQueries)((GLsizei)(2 * span_count), timer->queries);
    }
    return timer->ms && timer->queries;
}

void timer_finish(struct timer *timer) {
    if (timer->queries) {
        GL_BY_FEATURE(TIMER, DeleteQueries)((GLsizei)(2 * timer->span_count), timer->queries);
    }
    free(timer->queries);
    free(timer->ms);
    *timer = (struct timer){0};
}

void timer_begin_span(struct timer *timer, size_t span) {
    if (timer->queries) {
        GL_BY_FEATURE(TIMER, QueryCounter)(timer->queries[2 * span], GL_TIMESTAMP);
    } else {
        gl_Finish();
        timer->began_ns = real_time_ns();
    }
}

void timer_end_span(struct timer *timer, size_t span) {
    if (timer->queries) {
        GL_BY_FEATURE(TIMER, QueryCounter)(timer->queries[2 * span + 1], GL_TIMESTAMP);
    } else {
        gl_Finish();
        timer->ms[span] = ns_to_ms(real_time_ns() - timer->began_ns);
    }
}

/* The disjoint flag is left for the app, since reading clears it. Medians drop a disjoint pass. */
void timer_collect(struct timer *timer) {
    for (size_t span = 0; timer->queries && span < timer->span_count; span++) {
        gl_GetQueryObjectui64v_type *read = GL_BY_FEATURE(TIMER, GetQueryObjectui64v);
        GLuint64 began = 0;
        GLuint64 ended = 0;
        read(timer->queries[2 * span], GL_QUERY_RESULT, &began);
        read(timer->queries[2 * span + 1], GL_QUERY_RESULT, &ended);
        timer->ms[span] = ended > began ? ns_to_ms((int64_t)(ended - began)) : 0;
    }
}
