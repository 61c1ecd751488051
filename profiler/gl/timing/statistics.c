#include "profiler/gl/timing/statistics.h"

#include "base/log.h"
#include "base/number.h"
#include "gl/app_features.h"
#include "gl/context.h"

static const GLenum targets[STATISTIC_COUNT] = {
    GL_VERTEX_SHADER_INVOCATIONS,   GL_CLIPPING_INPUT_PRIMITIVES,  GL_CLIPPING_OUTPUT_PRIMITIVES,
    GL_FRAGMENT_SHADER_INVOCATIONS, GL_COMPUTE_SHADER_INVOCATIONS,
};

/* The extension has the last target only where there are compute shaders. */
static size_t target_count(void) {
    return STATISTIC_COUNT - !gl_has(GL_FEATURE_ES31);
}

void statistics_open(struct statistics *statistics) {
    struct query_ring *ring = &statistics->ring;
    if (!statistics->is_planned || ring->has_yielded || !gl_has(GL_FEATURE_STATISTICS) ||
        query_ring_is_full(ring)) {
        return;
    }
    GLuint queries[STATISTIC_COUNT];
    size_t count = target_count();
    for (size_t i = 0; i < count; i++) {
        queries[i] = query_ring_get(ring, GL_HOLDER_STATISTICS, i);
        if (!queries[i]) {
            return;
        }
    }
    gl_note_app_feature(GL_APP_USES_QUERIES);
    for (size_t i = 0; i < count; i++) {
        gl_BeginQuery(targets[i], queries[i]);
    }
    statistics->is_planned = false;
    statistics->is_open = true;
}

void statistics_drop(struct statistics *statistics) {
    for (size_t i = 0; statistics->is_open && i < target_count(); i++) {
        gl_EndQuery(targets[i]);
    }
    statistics->is_planned = false;
    statistics->is_open = false;
}

void statistics_end_frame(struct statistics *statistics, bool is_whole, uint64_t serial) {
    if (statistics->is_open && is_whole) {
        statistics->serials[query_ring_head(&statistics->ring)] = serial;
        query_ring_push(&statistics->ring);
    }
    statistics_drop(statistics);
}

bool statistics_take_ready(struct statistics *statistics, struct frame_statistics *ready) {
    struct query_ring *ring = &statistics->ring;
    const GLuint *queries = ring->queries[query_ring_tail(ring)];
    if (query_ring_is_empty(ring) || !queries_are_ready(queries, target_count())) {
        return false;
    }
    ready->serial = statistics->serials[query_ring_tail(ring)];
    query_ring_pop(ring);
    for (size_t i = 0; i < STATISTIC_COUNT; i++) {
        GLuint count = UINT32_MAX;
        if (i < target_count()) {
            gl_GetQueryObjectuiv(queries[i], GL_QUERY_RESULT, &count);
        }
        ready->values[i] = count == UINT32_MAX ? UNKNOWN : count;
    }
    return true;
}

static void yield(struct statistics *statistics) {
    if (!statistics->ring.has_yielded) {
        log_debug(LOG_APP, "it uses a query name or target of the pipeline statistics, which stop");
        statistics_drop(statistics);
        query_ring_yield(&statistics->ring, GL_HOLDER_STATISTICS);
    }
}

void statistics_yield_name(struct statistics *statistics, GLuint name) {
    if (gl_own_holder(GL_OBJECT_QUERY, name) == GL_HOLDER_STATISTICS) {
        yield(statistics);
    }
}

void statistics_yield_target(struct statistics *statistics, GLenum target) {
    for (size_t i = 0; i < STATISTIC_COUNT; i++) {
        if (targets[i] == target) {
            yield(statistics);
        }
    }
}
