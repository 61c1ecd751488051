#include "profiler/override.h"

#include "gl/context.h"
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
    override->sampled_count = 0;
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

/* An empty scissor box: a viewport of no size would let drivers cull before the vertex work. */
static void begin_null_viewport(struct override *override) {
    override->had_scissor_test = gl_IsEnabled(GL_SCISSOR_TEST);
    gl_GetIntegerv(GL_SCISSOR_BOX, override->scissor);
    gl_Enable(GL_SCISSOR_TEST);
    gl_Scissor(0, 0, 0, 0);
}

static void end_null_viewport(const struct override *override) {
    const GLint *box = override->scissor;
    gl_Scissor(box[0], box[1], box[2], box[3]);
    gl_set_enabled(GL_SCISSOR_TEST, override->had_scissor_test);
}

static const struct {
    void (*begin)(struct override *override);
    void (*end)(const struct override *override);
} actions[EXPERIMENT_COUNT] = {
    [EXPERIMENT_2X2] = {begin_2x2, end_2x2},
    [EXPERIMENT_NULL_VIEWPORT] = {begin_null_viewport, end_null_viewport},
};

bool override_begin(struct override *override, unsigned experiment_mask) {
    bool is_dropped = experiment_mask & EXPERIMENT_BIT(EXPERIMENT_NO_DRAWS);
    override->experiments = is_dropped || !gl_current ? 0 : experiment_mask;
    for (size_t id = 0; id < EXPERIMENT_COUNT; id++) {
        if (override->experiments & EXPERIMENT_BIT(id)) {
            actions[id].begin(override);
        }
    }
    return !is_dropped;
}

void override_end(const struct override *override) {
    for (size_t id = 0; id < EXPERIMENT_COUNT; id++) {
        if (override->experiments & EXPERIMENT_BIT(id)) {
            actions[id].end(override);
        }
    }
}

void override_draw(unsigned experiment_mask, const struct gl_draw *draw) {
    struct override override;
    if (override_begin(&override, experiment_mask)) {
        gl_draw_issue(draw);
    }
    override_end(&override);
}

static void visit(void *data, const struct frame *frame, const struct frame_event *event) {
    const struct gl_draw *draw = replay_draw_of(frame, event);
    if (draw) {
        override_draw(*(const unsigned *)data, draw);
    } else {
        replay_issue(frame, event);
    }
}

struct replay_visitor override_visitor(const unsigned *experiment_mask) {
    return (struct replay_visitor){visit, (void *)experiment_mask};
}
