#include "profiler/gl/timing/timer.h"

#include "base/number.h"
#include "base/own_time.h"
#include "base/real_time.h"
#include "base/symbol.h"
#include "gl/context.h"
#include "gl/hazards.h"
#include "profiler/gl/timing/call_clock.h"
#include "profiler/gl/timing/query_ring.h"

#include <assert.h>

static THREAD_LOCAL uint64_t backlog;

void timer_note_backlog(uint64_t frames) {
    backlog = frames;
}

/* The work of earlier frames is no hitch of this one. */
double timer_wait_for_gpu(enum disturbance disturbance) {
    if (gl_current->quirks.finish_is_free) {
        time_account_yield_to(PART_FORCED_WAIT);
    }
    struct own_span span = own_time_begin_wait(disturbance);
    int64_t began_ns = real_time_ns();
    gl_Finish();
    int64_t ns = real_time_ns() - began_ns;
    if (backlog > MAX_USUAL_BACKLOG) {
        time_account_split(PART_FORCED_WAIT, PART_DISTURBANCE, ns - ns / (int64_t)backlog);
    }
    backlog = 0;
    own_time_end(span);
    return ns_to_ms(ns);
}

static double stamp_by_waiting(struct timer *timer) {
    if (!timer->counts_only_rendering) {
        gl_Finish();
        return ns_to_ms(real_time_ns());
    }
    if (gl_hazards(GL_HAZARDS_OF_WAITING)) {
        return UNKNOWN;
    }
    timer->waits_ms += timer_wait_for_gpu(DISTURBED_BY_TIMING);
    return timer->waits_ms + call_clock_rendering_ms();
}

/* Timestamps, unlike GL_TIME_ELAPSED, can be taken inside a timer query of the app's. */
size_t timer_stamp(struct timer *timer) {
    assert(timer->kind != TIMER_AUTO);
    if (timer->kind == TIMER_QUERY) {
        GL_BY_FEATURE(TIMER, QueryCounter)(timer->queries[timer->count], GL_TIMESTAMP);
    } else {
        timer->stamps_ms[timer->count] = stamp_by_waiting(timer);
    }
    if (timer->kind == TIMER_QUERY && timer->is_between_passes) {
        gl_Flush();
    }
    return timer->count++;
}

bool timer_is_ready(const struct timer *timer) {
    assert(timer->count > 0);
    return timer->kind != TIMER_QUERY || queries_are_ready(&timer->queries[timer->count - 1], 1);
}

/* GL_GPU_DISJOINT is left for the app, since reading the flag clears it. */
void timer_read(struct timer *timer) {
    if (timer->kind != TIMER_QUERY) {
        return;
    }
    gl_GetQueryObjectui64v_type *read = GL_BY_FEATURE(TIMER, GetQueryObjectui64v);
    GLuint64 first_ns = 0;
    for (size_t i = 0; i < timer->count; i++) {
        GLuint64 ns = 0;
        read(timer->queries[i], GL_QUERY_RESULT, &ns);
        first_ns = i == 0 ? ns : first_ns;
        timer->stamps_ms[i] = ns_to_ms((int64_t)(ns - first_ns));
    }
}

double timer_elapsed_ms(const struct timer *timer) {
    assert(timer->count > 0);
    return timer->stamps_ms[timer->count - 1] - timer->stamps_ms[0];
}
