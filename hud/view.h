/* Which screen and which panels are shown. */
#pragma once

#include "hud/console_view.h"
#include "hud/pages.h"
#include "profiler/live/call_table.h"

enum mode {
    MODE_DASHBOARD,
    MODE_CONSOLE,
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
    PANEL_MEMORY,
    PANEL_RESOURCES,
    PANEL_SCOPES,
    PANEL_CALLS,
    PANEL_HISTOGRAM,
    PANEL_VERDICT,
    PANEL_DIAGNOSIS,
    PANEL_HELP,
};

#define PANEL_BIT(panel) (1U << (panel))
#define VIEW_USUAL_PANELS "info,verdict,timing,draws,units,histogram,resources"

extern const struct choices mode_choices;
extern const struct choices panel_choices;

struct view {
    enum mode mode;
    enum mode last_shown; /* what un-hiding goes back to */
    unsigned panels;
    unsigned criteria; /* of the buckets */
    struct pager pager;
    enum call_order call_order;
    struct console_view console;
    bool uses_touch;   /* a finger came last, or there is no keyboard */
    bool offers_touch; /* there is a touch screen, and no key has shown that there is a keyboard */
};

struct view view_default(enum mode mode, unsigned panels);
void view_set_mode(struct view *view, enum mode mode);
void view_reveal(struct view *view);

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
