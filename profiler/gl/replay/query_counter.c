#include "profiler/gl/replay/query_counter.h"

#include "base/number.h"
#include "profiler/gl/experiments/override.h"

static void read_pending(struct query_counter *counter) {
    for (size_t i = 0; i < counter->pending_count; i++) {
        struct pending_query pending = counter->pending[i];
        GLuint samples = 0;
        gl_GetQueryObjectuiv(counter->queries[i], GL_QUERY_RESULT, &samples);
        *pending.pixels = pending.samples_per_pixel > 1
                              ? number_round((double)samples / pending.samples_per_pixel)
                              : (double)samples;
    }
    counter->pending_count = 0;
}

static void count(GLuint query, unsigned experiment_mask, const struct frame *frame,
                  const struct frame_event *event) {
    gl_BeginQuery(GL_SAMPLES_PASSED, query);
    override_replay(experiment_mask, frame, event);
    gl_EndQuery(GL_SAMPLES_PASSED);
}

/* A discarded fragment has been shaded too, so such a draw is counted under a flat shader. */
static void count_with_discarded(GLuint query, const struct frame *frame,
                                 const struct frame_event *event) {
    state_set app_state = {0};
    state_capture(&state_of_context, STATE_LIMITS | STATE_BUCKET, 0, &app_state);
    gl_ColorMask(false, false, false, false);
    gl_DepthMask(false);
    gl_StencilMask(0);
    gl_Disable(GL_SAMPLE_ALPHA_TO_COVERAGE);
    if (state_is_enabled(GL_ALPHA_TEST)) {
        gl_Disable(GL_ALPHA_TEST);
    }
    count(query, EXPERIMENT_BIT(EXPERIMENT_FLAT_SHADER), frame, event);
    state_put_back(&app_state);
    override_replay(0, frame, event);
}

void query_counter_replay(struct query_counter *counter, const struct frame *frame,
                          const struct frame_event *event, struct counted_draw draw) {
    if (!counter->queries[0]) {
        gl_GenQueries(QUERY_COUNTER_BATCH, counter->queries);
    }
    GLuint query = counter->queries[counter->pending_count];
    /* A display list cannot be run twice: it may multiply a matrix. */
    if (draw.may_discard && !event->draw->legacy.is_list) {
        count_with_discarded(query, frame, event);
    } else {
        count(query, 0, frame, event);
    }
    counter->pending[counter->pending_count++] =
        (struct pending_query){draw.pixels, gl_get_integer(GL_SAMPLES)};
    if (counter->pending_count == QUERY_COUNTER_BATCH) {
        read_pending(counter);
    }
}

void query_counter_finish(struct query_counter *counter) {
    if (counter->queries[0]) {
        read_pending(counter);
        gl_DeleteQueries(QUERY_COUNTER_BATCH, counter->queries);
    }
}
