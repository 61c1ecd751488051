#include "gl/queries.h"

#include "base/array.h"
#include "gl/context.h"
#include "gl/guard.h"

enum {
    FEEDBACK_STREAMS = 4
};

static const struct {
    GLenum target;
    enum gl_feature feature;
    bool has_streams;
} counting[] = {
    {GL_SAMPLES_PASSED, GL_FEATURE_DESKTOP},
    {GL_ANY_SAMPLES_PASSED, GL_FEATURE_OCCLUSION},
    {GL_ANY_SAMPLES_PASSED_CONSERVATIVE, GL_FEATURE_OCCLUSION},
    {GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, GL_FEATURE_ES3, true},
    {GL_PRIMITIVES_GENERATED, GL_FEATURE_ES3, true},
    {GL_TRANSFORM_FEEDBACK_OVERFLOW, GL_FEATURE_DESKTOP3},
    {GL_VERTICES_SUBMITTED, GL_FEATURE_DESKTOP3},
    {GL_PRIMITIVES_SUBMITTED, GL_FEATURE_DESKTOP3},
    {GL_VERTEX_SHADER_INVOCATIONS, GL_FEATURE_DESKTOP3},
    {GL_TESS_CONTROL_SHADER_PATCHES, GL_FEATURE_DESKTOP3},
    {GL_TESS_EVALUATION_SHADER_INVOCATIONS, GL_FEATURE_DESKTOP3},
    {GL_GEOMETRY_SHADER_INVOCATIONS, GL_FEATURE_DESKTOP3},
    {GL_GEOMETRY_SHADER_PRIMITIVES_EMITTED, GL_FEATURE_DESKTOP3},
    {GL_FRAGMENT_SHADER_INVOCATIONS, GL_FEATURE_DESKTOP3},
    {GL_COMPUTE_SHADER_INVOCATIONS, GL_FEATURE_DESKTOP3},
    {GL_CLIPPING_INPUT_PRIMITIVES, GL_FEATURE_DESKTOP3},
    {GL_CLIPPING_OUTPUT_PRIMITIVES, GL_FEATURE_DESKTOP3},
};

/* Asking about a target that the context lacks only raises an error, which is dropped. */
bool gl_counting_query_is_open(void) {
    bool has_streams = gl_has(GL_FEATURE_DESKTOP) && gl_current->features.version >= 40;
    struct gl_guard guard = gl_guard_begin();
    GLint query = 0;
    for (size_t i = 0; !query && i < COUNT_OF(counting); i++) {
        if (gl_has(counting[i].feature)) {
            GL_BY_FEATURE(OCCLUSION, GetQueryiv)(counting[i].target, GL_CURRENT_QUERY, &query);
        }
        for (GLuint stream = 1;
             !query && has_streams && counting[i].has_streams && stream < FEEDBACK_STREAMS;
             stream++) {
            gl_GetQueryIndexediv(counting[i].target, stream, GL_CURRENT_QUERY, &query);
        }
    }
    gl_guard_failed();
    gl_guard_end(guard);
    return query != 0;
}

bool gl_timing_query_is_open(void) {
    GLint query = 0;
    if (gl_has(GL_FEATURE_TIMER)) {
        GL_BY_FEATURE(TIMER, GetQueryiv)(GL_TIME_ELAPSED, GL_CURRENT_QUERY, &query);
    }
    return query != 0;
}
