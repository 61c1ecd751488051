/* Which screen and which panels are shown. */
#pragma once

#include "base/choice.h"

enum mode {
    MODE_DASHBOARD,
    MODE_DEBUGGER,
    MODE_PROFILER,
    MODE_COMPACT,
    MODE_HIDDEN,
};

enum panel {
    PANEL_INFO,
    PANEL_TIMING,
    PANEL_UNITS,
    PANEL_DRAWS,
    PANEL_BATCHES,
    PANEL_VERDICT,
    PANEL_HELP,
};

#define PANEL_BIT(panel) (1U << (panel))

extern const struct choices mode_choices;
extern const struct choices panel_choices;

struct view {
    enum mode mode;
    enum mode last_shown; /* what un-hiding goes back to */
    unsigned panels;
    unsigned criteria; /* of the buckets */
};

struct view view_default(enum mode mode);
void view_set_mode(struct view *view, enum mode mode);

/* Moves to a screen that suits what just happened. A hidden HUD stays hidden. */
void view_suggest_mode(struct view *view, enum mode mode);

static inline bool view_shows(const struct view *view, enum panel panel) {
    return view->panels & PANEL_BIT(panel);
}

static inline bool view_shows_unit_loads(const struct view *view) {
    return view->mode == MODE_DASHBOARD && view_shows(view, PANEL_UNITS);
}

static inline bool mode_is_for_frozen_frames(enum mode mode) {
    return mode == MODE_DEBUGGER || mode == MODE_PROFILER;
}
