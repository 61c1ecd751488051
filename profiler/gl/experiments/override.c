#include "profiler/gl/experiments/override.h"

#include "frame_debugger/gl/probe/wireframe.h"
#include "gl/context.h"
#include "gl/hazards.h"
#include "gl/lists.h"
#include "profiler/gl/experiments/picture.h"

static atomic_size_t live_refusals[VARIANT_REFUSAL_COUNT];

static bool begin(struct override *override, unsigned experiment_mask, bool may_be_a_quad) {
    bool is_issued = (experiment_mask & ALTER_NOTHING) ||
                     !(experiment_mask & EXPERIMENT_BIT(EXPERIMENT_NO_DRAWS));
    if (experiment_mask & ALTER_NOTHING) {
        picture_note_spared(experiment_mask);
        experiment_mask &= ALTER_WITHOUT_EDITS;
    } else if (!is_issued) {
        experiment_mask = ALTER_WITHOUT_EDITS;
    } else {
        experiment_mask = picture_choose_for_draw(experiment_mask, may_be_a_quad);
    }
    override->drops_legacy_draw = false;
    override->edit =
        experiment_mask & ALTER_WITHOUT_EDITS ? (struct gl_edit_use){0} : gl_edit_begin();
    alterations_make(&override->altered, experiment_mask);
    return is_issued;
}

bool override_begin(struct override *override, unsigned experiment_mask) {
    return begin(override, experiment_mask, true);
}

static bool begin_draw(struct override *override, unsigned experiment_mask,
                       const struct gl_draw *draw) {
    return begin(override, experiment_mask, gl_draw_triangles(draw) <= 2);
}

/* A list may set state as well, so it is never dropped, and what it sets is not set around it. */
static unsigned experiments_for_list(unsigned experiment_mask, unsigned touches) {
    static const struct {
        unsigned touch;
        unsigned experiments;
    } clashes[] = {
        {GL_LIST_TOUCHES_TEXTURES, EXPERIMENT_BIT(EXPERIMENT_2X2) |
                                       EXPERIMENT_BIT(EXPERIMENT_MIP_COLORS) |
                                       EXPERIMENT_BIT(EXPERIMENT_NO_FILTERING)},
        {GL_LIST_TOUCHES_SCISSOR, EXPERIMENT_BIT(EXPERIMENT_NULL_VIEWPORT)},
        {GL_LIST_TOUCHES_PROGRAM, FLAT_COLOR_EXPERIMENTS},
        {GL_LIST_TOUCHES_BLENDING, BLENDING_EXPERIMENTS},
        {GL_LIST_TOUCHES_POLYGON_MODE, EXPERIMENT_BIT(EXPERIMENT_WIREFRAME)},
    };
    if (experiment_mask & EXPERIMENT_BIT(EXPERIMENT_NO_DRAWS)) {
        experiment_mask =
            EXPERIMENT_BIT(EXPERIMENT_NULL_VIEWPORT) | (experiment_mask & ALTER_NOTHING);
    }
    unsigned dropped = 0;
    for (size_t i = 0; i < COUNT_OF(clashes); i++) {
        dropped |= touches & clashes[i].touch ? experiment_mask & clashes[i].experiments : 0;
    }
    return (experiment_mask & ~dropped) |
           (touches & GL_LIST_TOUCHES_PROGRAM ? ALTER_WITHOUT_EDITS : 0);
}

void override_begin_legacy_draw(struct override *override, unsigned experiment_mask,
                                const struct gl_legacy_draw *legacy_draw) {
    bool is_shaded = !(experiment_mask & (ALTER_NOTHING | EXPERIMENT_BIT(EXPERIMENT_NO_DRAWS)));
    unsigned wanted = is_shaded ? experiment_mask : 0;
    if (legacy_draw->is_list) {
        experiment_mask = experiments_for_list(experiment_mask, legacy_draw->touches);
    }
    /* At glBegin the size is not known yet, and a replay must choose as the live frame did. */
    if (!begin(override, experiment_mask, !legacy_draw->is_list || legacy_draw->triangles <= 2) &&
        gl_current) {
        override->drops_legacy_draw = true;
        gl_current->legacy_draw.is_dropped = true;
    }
    if (wanted & ~experiment_mask & FLAT_COLOR_EXPERIMENTS) {
        override->altered.flat_refusal = VARIANT_DISPLAY_LIST;
        picture_note_uncolored(VARIANT_DISPLAY_LIST);
    }
}

void override_count_live(const struct override *override) {
    if (override->altered.flat_refusal) {
        live_refusals[override->altered.flat_refusal]++;
    }
}

struct refused_draws override_take_unflattened(void) {
    struct refused_draws draws = {0};
    for (enum variant_refusal reason = 0; reason < VARIANT_REFUSAL_COUNT; reason++) {
        refused_draws_add(&draws, reason, atomic_exchange(&live_refusals[reason], 0));
    }
    return draws;
}

void override_end(const struct override *override) {
    if (override->drops_legacy_draw) {
        gl_current->legacy_draw.is_dropped = false;
    }
    alterations_undo(&override->altered);
    gl_edit_end(override->edit);
}

/* Transform feedback would record the lines. */
static bool draw_as_lines(const struct override *override, const struct gl_draw *draw) {
    if (!override->altered.needs_lines || !draw || gl_draw_triangles(draw) == 0 ||
        gl_hazards(GL_HAZARD_FEEDBACK | GL_HAZARD_PAUSED_FEEDBACK)) {
        return false;
    }
    struct gl_guard guard = gl_guard_begin();
    bool is_drawn = wireframe_draw(draw);
    gl_guard_end(guard);
    return is_drawn;
}

void override_draw(unsigned experiment_mask, const struct gl_draw *draw) {
    struct override override;
    bool is_issued = begin_draw(&override, experiment_mask, draw);
    override_count_live(&override);
    if (is_issued && (override.altered.experiments & ALTER_TO_ONE_PRIMITIVE)) {
        gl_draw_issue_start(draw);
    } else if (is_issued && !draw_as_lines(&override, draw)) {
        gl_draw_issue(draw);
    }
    override_end(&override);
}

bool override_begin_event(struct override *override, unsigned experiment_mask,
                          const struct frame_event *event) {
    if (event->draw && event->draw->is_legacy_draw) {
        override_begin_legacy_draw(override, experiment_mask, &event->draw->legacy);
        return true;
    }
    return event->draw ? begin_draw(override, experiment_mask, &event->draw->draw)
                       : override_begin(override, ALTER_WITHOUT_EDITS);
}

/* The legacy pixel commands are events of the same kind. */
static bool is_framebuffer_blit(const struct frame *frame, const struct frame_event *event) {
    if (event->kind != FRAME_EVENT_BLIT) {
        return false;
    }
    enum gl_id command = frame->calls.items[event->call_index].command;
    return command != GL_ID_CopyPixels && command != GL_ID_DrawPixels && command != GL_ID_Bitmap;
}

void override_replay(unsigned experiment_mask, const struct frame *frame,
                     const struct frame_event *event) {
    if (event == frame->base.summary.events.items) {
        picture_begin_frame();
    }
    if (experiment_mask & ALTER_AS_CAPTURED) {
        experiment_mask |= event->sparing;
    }
    struct override override;
    if (override_begin_event(&override, experiment_mask, event) &&
        !draw_as_lines(&override, replay_draw_of(event))) {
        replay_issue(frame, event);
    }
    override_end(&override);
    GLuint framebuffer = frame->base.summary.targets.items[event->target].framebuffer;
    if (event->kind == FRAME_EVENT_CLEAR) {
        picture_after_clear(experiment_mask, framebuffer, event->clears_color);
    } else if (is_framebuffer_blit(frame, event)) {
        picture_after_blit(experiment_mask, framebuffer);
    }
}

static void visit(void *data, const struct frame *frame, const struct frame_event *event) {
    override_replay(*(const unsigned *)data, frame, event);
}

struct replay_visitor override_visitor(const unsigned *experiment_mask) {
    return (struct replay_visitor){visit, (void *)experiment_mask};
}
