/*
 * Experiments and shader edits at work. Each is applied just before a draw and undone just after
 * it, so that the app can never see one in its state. None raises a GL error.
 */
#pragma once

#include "frame_debugger/gl/replay.h"
#include "gl/edits.h"
#include "gl/legacy_draw.h"
#include "profiler/gl/experiments/alterations.h"

struct override {
    struct gl_edit_use edit;
    bool drops_legacy_draw;
    struct alterations altered;
};

static inline bool override_is_needed(unsigned experiment_mask) {
    return experiments_alter_draws(experiment_mask) || gl_edits_exist();
}

/* False when the draw is to be dropped. override_end is due either way. */
bool override_begin(struct override *override, unsigned experiment_mask);
/* As override_begin, for a legacy draw that starts. The driver is then called either way. */
void override_begin_legacy_draw(struct override *override, unsigned experiment_mask,
                                const struct gl_legacy_draw *legacy_draw);

/* As override_begin, for any event of a replay. */
bool override_begin_event(struct override *override, unsigned experiment_mask,
                          const struct frame_event *event);

void override_end(const struct override *override);

/* Counts a draw that the running app makes, on any thread, as override_draw does by itself. */
void override_count_live(const struct override *override);

/* Those since the last call that an experiment could not give a flat colour. */
struct refused_draws override_take_unflattened(void);

void override_draw(unsigned experiment_mask, const struct gl_draw *draw);
void override_replay(unsigned experiment_mask, const struct frame *frame,
                     const struct frame_event *event);

/* Replays draws under the experiments in `*experiment_mask`. */
struct replay_visitor override_visitor(const unsigned *experiment_mask);
