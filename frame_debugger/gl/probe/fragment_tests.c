#include "frame_debugger/gl/probe/fragment_tests.h"

#include "frame_debugger/gl/probe/layer_mask.h"
#include "gl/edits.h"
#include "gl/feedback.h"
#include "gl/state/state.h"

#include <assert.h>

static const struct {
    enum fate fate;
    GLenum capability;
} tests[] = {
    {FATE_CULLED, GL_CULL_FACE},
    {FATE_ALPHA_TEST, GL_ALPHA_TEST},
    {FATE_STENCIL_TEST, GL_STENCIL_TEST},
    {FATE_DEPTH_TEST, GL_DEPTH_TEST},
};

struct trial {
    const struct frame *frame;
    const struct frame_event *event;
    bool is_on[COUNT_OF(tests)];
    bool is_scissored;
    GLint layer;
    bool has_failed;
};

/* Draws again with nothing written, and asks whether any sample got through. */
static bool passes_in_any_layer(const struct trial *trial) {
    GLenum kind = gl_current->features.is_es ? GL_ANY_SAMPLES_PASSED : GL_SAMPLES_PASSED;
    state_set before = {0};
    if (trial->event->draw->legacy.is_list) {
        state_capture(&state_of_context, STATE_ALL, 0, &before);
    }
    GLuint query = 0;
    GLuint samples = 0;
    GL_BY_FEATURE(OCCLUSION, GenQueries)(1, &query);
    GL_BY_FEATURE(OCCLUSION, BeginQuery)(kind, query);
    replay_issue(trial->frame, trial->event);
    GL_BY_FEATURE(OCCLUSION, EndQuery)(kind);
    GL_BY_FEATURE(OCCLUSION, GetQueryObjectuiv)(query, GL_QUERY_RESULT, &samples);
    GL_BY_FEATURE(OCCLUSION, DeleteQueries)(1, &query);
    state_put_back(&before);
    return samples > 0;
}

static bool any_sample_passes(struct trial *trial) {
    const struct frame_attachments *all = &trial->frame->target_images.items[trial->event->target];
    bool passes = passes_in_any_layer(trial);
    if (passes && attachment_has_layers(&all->images[0].attachment)) {
        struct layer_mask mask;
        trial->has_failed |= !layer_mask_begin(&mask, all, trial->layer);
        passes = !trial->has_failed && passes_in_any_layer(trial);
        layer_mask_end(&mask);
    }
    return passes;
}

/* They last only as long as the pass, which each trial ends. */
static bool tests_implicit_samples(const struct trial *trial, enum fate fate) {
    const struct frame_attachments *all = &trial->frame->target_images.items[trial->event->target];
    GLenum point = fate == FATE_DEPTH_TEST     ? GL_DEPTH_ATTACHMENT
                   : fate == FATE_STENCIL_TEST ? GL_STENCIL_ATTACHMENT
                                               : GL_NONE;
    for (size_t i = 0; i < all->count; i++) {
        if (all->images[i].point == point && all->images[i].attachment.samples) {
            return true;
        }
    }
    return false;
}

static bool passes_test(struct trial *trial, size_t test) {
    if (!trial->is_on[test]) {
        return true;
    }
    if (tests_implicit_samples(trial, tests[test].fate)) {
        trial->has_failed = true;
        return false;
    }
    gl_Enable(tests[test].capability);
    return any_sample_passes(trial);
}

/* Under a shader that discards nothing. */
static enum fate test_coverage(struct trial *trial) {
    GLuint app_program = 0;
    bool is_flat = gl_program_variant_use_flat(&app_program) == VARIANT_NOT_REFUSED;
    enum fate fate = !any_sample_passes(trial) ? FATE_ABSENT
                     : !passes_test(trial, 0)  ? FATE_CULLED
                     : trial->is_scissored     ? FATE_SCISSORED
                                               : FATE_PASSED;
    if (is_flat) {
        gl_UseProgram(app_program);
    }
    return fate;
}

static enum fate switch_tests_on_in_turn(struct trial *trial) {
    enum fate fate = test_coverage(trial);
    if (fate == FATE_PASSED && !any_sample_passes(trial)) {
        return FATE_DISCARDED;
    }
    for (size_t test = 1; fate == FATE_PASSED && test < COUNT_OF(tests); test++) {
        fate = passes_test(trial, test) ? FATE_PASSED : tests[test].fate;
    }
    return fate;
}

bool fragment_is_scissored(GLint x, GLint y) {
    GLint box[4] = {0};
    gl_GetIntegerv(GL_SCISSOR_BOX, box);
    return gl_IsEnabled(GL_SCISSOR_TEST) && (x < box[0] || (int64_t)x - box[0] >= box[2] ||
                                             y < box[1] || (int64_t)y - box[1] >= box[3]);
}

static bool is_color_masked(GLenum point) {
    bool is_chosen = gl_has(GL_FEATURE_DRAW_BUFFERS) &&
                     gl_bound_name(GL_OBJECT_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER);
    for (GLint i = 0; i < (is_chosen ? gl_get_integer(GL_MAX_DRAW_BUFFERS) : 1); i++) {
        GLint mask[4] = {0};
        if (i > 0 && gl_has(GL_FEATURE_INDEXED_BLEND)) {
            gl_GetIntegeri_v(GL_COLOR_WRITEMASK, (GLuint)i, mask);
        } else {
            gl_GetIntegerv(GL_COLOR_WRITEMASK, mask);
        }
        if (!is_chosen || (GLenum)gl_get_integer(GL_DRAW_BUFFER0 + i) == point) {
            return !(mask[0] || mask[1] || mask[2] || mask[3]);
        }
    }
    return true;
}

static bool is_masked(GLenum point) {
    if (point == GL_DEPTH_ATTACHMENT) {
        return !gl_IsEnabled(GL_DEPTH_TEST) || !gl_get_integer(GL_DEPTH_WRITEMASK);
    }
    if (point == GL_STENCIL_ATTACHMENT) {
        return !gl_IsEnabled(GL_STENCIL_TEST) ||
               !(gl_get_integer(GL_STENCIL_WRITEMASK) | gl_get_integer(GL_STENCIL_BACK_WRITEMASK));
    }
    return is_color_masked(point);
}

enum fate fragment_fate(const struct frame *frame, const struct frame_event *event,
                        struct fragment_place place) {
    assert(frame->has_guards && event->draw);
    state_set limits = {0};
    if (!gl_has(GL_FEATURE_OCCLUSION) ||
        !state_capture(&state_of_context, STATE_LIMITS, 0, &limits)) {
        ARRAY_FINISH(&limits);
        return FATE_UNKNOWN;
    }
    struct trial trial = {frame, event, .is_scissored = fragment_is_scissored(place.x, place.y),
                          .layer = place.layer};
    for (size_t test = 0; test < COUNT_OF(tests); test++) {
        trial.is_on[test] = state_is_enabled(tests[test].capability);
        if (trial.is_on[test]) {
            gl_Disable(tests[test].capability);
        }
    }
    gl_Enable(GL_SCISSOR_TEST);
    gl_Scissor(place.x, place.y, 1, 1);
    gl_ColorMask(false, false, false, false);
    gl_DepthMask(false);
    gl_StencilMask(0);
    struct gl_feedback_pause feedback = gl_feedback_pause();
    struct gl_edit_use edit = gl_edit_begin();
    enum fate fate = switch_tests_on_in_turn(&trial);
    gl_edit_end(edit);
    gl_feedback_resume(feedback);
    for (size_t test = 0; test < COUNT_OF(tests); test++) {
        if (trial.is_on[test]) {
            gl_Enable(tests[test].capability);
        }
    }
    state_put_back(&limits);
    if (trial.has_failed) {
        return FATE_UNKNOWN;
    }
    return fate == FATE_PASSED && is_masked(place.point) ? FATE_MASKED : fate;
}
