#include "profiler/override.h"

#include "gl/context.h"
#include "gl/lists.h"
#include "gl/stand_ins.h"

static void bind_sampled(const struct override *override, bool stand_ins) {
    if (override->sampled_count == 0) {
        return;
    }
    GLint app_unit = gl_get_integer(GL_ACTIVE_TEXTURE);
    for (size_t i = 0; i < override->sampled_count; i++) {
        struct gl_object texture = override->sampled[i].texture;
        gl_ActiveTexture(GL_TEXTURE0 + override->sampled[i].unit);
        gl_BindTexture(texture.target, stand_ins ? gl_stand_in(texture.target) : texture.name);
    }
    gl_ActiveTexture((GLenum)app_unit);
}

static void begin_2x2(struct override *override) {
    size_t count = gl_sampled_textures(override->sampled);
    for (size_t i = 0; i < count; i++) {
        struct gl_sampled sampled = override->sampled[i];
        /* One that another context has deleted lives only as long as it stays bound. */
        if (sampled.type->samples_color && gl_object_exists(sampled.texture) &&
            gl_stand_in(sampled.texture.target)) {
            override->sampled[override->sampled_count++] = sampled;
        }
    }
    bind_sampled(override, true);
}

static void end_2x2(const struct override *override) {
    bind_sampled(override, false);
}

/* Where there are several viewports, the plain calls would overwrite every one's scissor. */
static void set_scissor(bool is_enabled, const GLint *box) {
    if (!gl_has(GL_FEATURE_VIEWPORT_ARRAY)) {
        gl_set_enabled(GL_SCISSOR_TEST, is_enabled);
        gl_Scissor(box[0], box[1], box[2], box[3]);
        return;
    }
    gl_Enablei_type *set = is_enabled ? GL_BY_FEATURE(VIEWPORT_ARRAY, Enablei)
                                      : GL_BY_FEATURE(VIEWPORT_ARRAY, Disablei);
    set(GL_SCISSOR_TEST, 0);
    GL_BY_FEATURE(VIEWPORT_ARRAY, ScissorIndexedv)(0, box);
}

/* An empty scissor box: a viewport of no size would let drivers cull before the vertex work. */
static void begin_null_viewport(struct override *override) {
    override->had_scissor_test = gl_IsEnabled(GL_SCISSOR_TEST);
    gl_GetIntegerv(GL_SCISSOR_BOX, override->scissor);
    set_scissor(true, (GLint[4]){0});
}

static void end_null_viewport(const struct override *override) {
    set_scissor(override->had_scissor_test, override->scissor);
}

static void begin_flat_shader(struct override *override) {
    override->is_flat = gl_twin_is_possible() && gl_twin_use_flat(&override->unflattened_program);
}

static void end_flat_shader(const struct override *override) {
    if (override->is_flat) {
        gl_UseProgram(override->unflattened_program);
    }
}

static const struct {
    void (*begin)(struct override *override);
    void (*end)(const struct override *override);
} actions[EXPERIMENT_COUNT] = {
    [EXPERIMENT_2X2] = {begin_2x2, end_2x2},
    [EXPERIMENT_NULL_VIEWPORT] = {begin_null_viewport, end_null_viewport},
    [EXPERIMENT_FLAT_SHADER] = {begin_flat_shader, end_flat_shader},
};

/* Leaves the list of textures alone, which is too large to clear at every draw. */
static void reset(struct override *override) {
    override->experiments = 0;
    override->edit = (struct gl_edit_use){0};
    override->sampled_count = 0;
    override->drops_shape = false;
    override->is_flat = false;
}

bool override_begin(struct override *override, unsigned experiment_mask) {
    reset(override);
    if (experiment_mask & EXPERIMENT_BIT(EXPERIMENT_NO_DRAWS)) {
        return false;
    }
    if (!(experiment_mask & ALTER_WITHOUT_EDITS)) {
        override->edit = gl_edit_begin();
    }
    for (size_t id = 0; gl_current && id < EXPERIMENT_COUNT; id++) {
        if ((experiment_mask & EXPERIMENT_BIT(id)) && actions[id].begin) {
            override->experiments |= EXPERIMENT_BIT(id);
            actions[id].begin(override);
        }
    }
    return true;
}

/* A list may set state as well, so it is never dropped, and what it sets is not set around it. */
static unsigned experiments_for_list(unsigned experiment_mask, unsigned touches) {
    if (experiment_mask & EXPERIMENT_BIT(EXPERIMENT_NO_DRAWS)) {
        experiment_mask = EXPERIMENT_BIT(EXPERIMENT_NULL_VIEWPORT);
    }
    if (touches & GL_LIST_TOUCHES_TEXTURES) {
        experiment_mask &= ~EXPERIMENT_BIT(EXPERIMENT_2X2);
    }
    if (touches & GL_LIST_TOUCHES_SCISSOR) {
        experiment_mask &= ~EXPERIMENT_BIT(EXPERIMENT_NULL_VIEWPORT);
    }
    if (touches & GL_LIST_TOUCHES_PROGRAM) {
        experiment_mask &= ~EXPERIMENT_BIT(EXPERIMENT_FLAT_SHADER);
        experiment_mask |= ALTER_WITHOUT_EDITS;
    }
    return experiment_mask;
}

void override_begin_shape(struct override *override, unsigned experiment_mask,
                          const struct gl_shape *shape) {
    if (shape->is_list) {
        experiment_mask = experiments_for_list(experiment_mask, shape->touches);
    }
    if (!override_begin(override, experiment_mask) && gl_current) {
        override->drops_shape = true;
        gl_current->shape.is_dropped = true;
    }
}

void override_end(const struct override *override) {
    if (override->drops_shape) {
        gl_current->shape.is_dropped = false;
    }
    for (size_t id = 0; id < EXPERIMENT_COUNT; id++) {
        if (override->experiments & EXPERIMENT_BIT(id)) {
            actions[id].end(override);
        }
    }
    gl_edit_end(override->edit);
}

void override_draw(unsigned experiment_mask, const struct gl_draw *draw) {
    struct override override;
    bool is_issued = override_begin(&override, experiment_mask);
    if (is_issued && (experiment_mask & ALTER_TO_ONE_PRIMITIVE)) {
        gl_draw_issue_start(draw);
    } else if (is_issued) {
        gl_draw_issue(draw);
    }
    override_end(&override);
}

bool override_begin_event(struct override *override, unsigned experiment_mask,
                          const struct frame_event *event) {
    if (event->draw && event->draw->is_shape) {
        override_begin_shape(override, experiment_mask, &event->draw->shape);
        return true;
    }
    if (event->draw) {
        return override_begin(override, experiment_mask);
    }
    reset(override);
    return true;
}

void override_replay(unsigned experiment_mask, const struct frame *frame,
                     const struct frame_event *event) {
    struct override override;
    if (override_begin_event(&override, experiment_mask, event)) {
        replay_issue(frame, event);
    }
    override_end(&override);
}

static void visit(void *data, const struct frame *frame, const struct frame_event *event) {
    override_replay(*(const unsigned *)data, frame, event);
}

struct replay_visitor override_visitor(const unsigned *experiment_mask) {
    return (struct replay_visitor){visit, (void *)experiment_mask};
}
