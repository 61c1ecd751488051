#include "profiler/gl/timing/statistics.h"

#include "gl/app_features.h"
#include "profiler/gl/usage/usage.h"

static const GLenum targets[STATISTIC_COUNT] = {
    GL_VERTEX_SHADER_INVOCATIONS,   GL_CLIPPING_INPUT_PRIMITIVES,  GL_CLIPPING_OUTPUT_PRIMITIVES,
    GL_FRAGMENT_SHADER_INVOCATIONS, GL_COMPUTE_SHADER_INVOCATIONS,
};

/* The extension has this last target only beside compute shaders. */
static size_t target_count(void) {
    return STATISTIC_COUNT - !gl_has(GL_FEATURE_ES31);
}

void statistics_open(struct statistics *statistics) {
    if (!statistics->is_planned || statistics->has_yielded || !gl_has(GL_FEATURE_STATISTICS) ||
        statistics->begun - statistics->read == STATISTICS_RING) {
        return;
    }
    GLuint *queries = statistics->queries[statistics->begun % STATISTICS_RING];
    if (!queries[0]) {
        gl_GenQueries(STATISTIC_COUNT, queries);
    }
    gl_note_app_feature(GL_APP_USES_QUERIES);
    for (size_t i = 0; i < target_count(); i++) {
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

static bool are_ready(const GLuint *queries) {
    GLuint is_ready = true;
    for (size_t i = 0; is_ready && i < target_count(); i++) {
        gl_GetQueryObjectuiv(queries[i], GL_QUERY_RESULT_AVAILABLE, &is_ready);
    }
    return is_ready;
}

void statistics_end_frame(struct statistics *statistics, bool is_whole, uint64_t serial) {
    if (statistics->is_open && is_whole) {
        statistics->serials[statistics->begun++ % STATISTICS_RING] = serial;
    }
    statistics_drop(statistics);
}

bool statistics_take_ready(struct statistics *statistics, struct frame_statistics *ready) {
    const GLuint *queries = statistics->queries[statistics->read % STATISTICS_RING];
    if (statistics->read == statistics->begun || usage_buffer_at(GL_QUERY_BUFFER) ||
        !are_ready(queries)) {
        return false;
    }
    ready->serial = statistics->serials[statistics->read++ % STATISTICS_RING];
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
    statistics_drop(statistics);
    if (statistics->queries[0][0]) {
        gl_DeleteQueries(STATISTICS_RING * STATISTIC_COUNT, &statistics->queries[0][0]);
    }
    *statistics = (struct statistics){.has_yielded = true};
}

void statistics_yield_name(struct statistics *statistics, GLuint name) {
    for (size_t frame = 0; frame < STATISTICS_RING && statistics->queries[frame][0]; frame++) {
        for (size_t i = 0; name && i < STATISTIC_COUNT; i++) {
            if (statistics->queries[frame][i] == name) {
                yield(statistics);
            }
        }
    }
}

void statistics_yield_target(struct statistics *statistics, GLenum target) {
    for (size_t i = 0; i < STATISTIC_COUNT; i++) {
        if (targets[i] == target) {
            yield(statistics);
        }
    }
}
