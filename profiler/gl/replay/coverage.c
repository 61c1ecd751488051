#include "profiler/gl/replay/coverage.h"

#include "base/number.h"
#include "base/real_time.h"
#include "profiler/gl/experiments/override.h"
#include "profiler/gl/replay/pixel_counter.h"

#include <assert.h>
#include <stdlib.h>

struct counting {
    struct profile *profile;
    size_t counted;
    double timeout_ms;
    int64_t deadline_ns; /* 0 until the first draw that is still to be counted */
    bool has_timed_out;
    struct pixel_counter *counters; /* by target */
};

static GLuint count_samples(unsigned experiment_mask, const struct frame *frame,
                            const struct frame_event *event) {
    GLuint query = 0;
    GLuint samples = 0;
    gl_GenQueries(1, &query);
    gl_BeginQuery(GL_SAMPLES_PASSED, query);
    override_replay(experiment_mask, frame, event);
    gl_EndQuery(GL_SAMPLES_PASSED);
    gl_GetQueryObjectuiv(query, GL_QUERY_RESULT, &samples);
    gl_DeleteQueries(1, &query);
    return samples;
}

/* A discarded fragment has been shaded too, so such a draw is counted under a flat shader. */
static GLuint count_samples_with_discarded(const struct frame *frame,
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
    GLuint samples = count_samples(EXPERIMENT_BIT(EXPERIMENT_FLAT_SHADER), frame, event);
    state_restore(&app_state);
    ARRAY_FINISH(&app_state);
    override_replay(0, frame, event);
    return samples;
}

static void count_by_query(const struct frame *frame, const struct frame_event *event,
                           struct profile_event *draw) {
    if (!draw) {
        override_replay(0, frame, event);
        return;
    }
    /* A display list cannot be run twice: it may multiply a matrix. */
    GLuint samples = draw->may_discard && !event->draw->legacy.is_list
                         ? count_samples_with_discarded(frame, event)
                         : count_samples(0, frame, event);
    GLint samples_per_pixel = gl_get_integer(GL_SAMPLES);
    draw->cost.pixels =
        samples_per_pixel > 1 ? number_round((double)samples / samples_per_pixel) : (double)samples;
}

/* The event's entry in the profile if it is the next draw to count, or else NULL. */
static struct profile_event *take_next_draw(struct counting *counting,
                                            const struct frame_event *event) {
    if (event->draw_number != counting->counted + 1) {
        return NULL;
    }
    if (!counting->deadline_ns) {
        counting->deadline_ns = real_time_ns() + (int64_t)(counting->timeout_ms * NS_PER_MS);
    }
    counting->has_timed_out = real_time_ns() > counting->deadline_ns;
    return &counting->profile->draws[counting->counted++];
}

static void count_event(void *data, const struct frame *frame, const struct frame_event *event) {
    struct counting *counting = data;
    if (counting->has_timed_out) {
        return;
    }
    struct profile_event *draw = take_next_draw(counting, event);
    if (gl_has(GL_FEATURE_DESKTOP)) {
        count_by_query(frame, event, draw);
    } else {
        pixel_counter_replay(&counting->counters[event->target], frame, event, draw);
    }
}

size_t coverage_count(const struct captured_frame *captured, struct profile *profile,
                      size_t counted, double timeout_ms) {
    assert(gl_guard_is_active());
    const struct frame *frame = gl_frame_of(captured);
    size_t target_count = frame->base.summary.targets.count;
    struct counting counting = {profile, counted, timeout_ms,
                                .counters = calloc(target_count + 1, sizeof(struct pixel_counter))};
    if (!counting.counters) {
        return profile->draw_count;
    }
    replay_rewind(frame);
    replay_play(frame, REPLAY_WHOLE_FRAME, (struct replay_visitor){count_event, &counting});
    for (size_t i = 0; i < target_count; i++) {
        pixel_counter_finish(&counting.counters[i]);
    }
    frame_make_current(frame->last_binding);
    free(counting.counters);
    return counting.counted;
}
