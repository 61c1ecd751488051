#include "hud/view.h"

#include "profiler/replay/profile.h"

static const char *const mode_names[] = {"dashboard", "console", "debugger",
                                         "profiler",  "compact", "hidden"};
static const char *const panel_names[] = {"info",    "timing",    "units",  "draws", "batches",
                                          "memory",  "resources", "scopes", "calls", "histogram",
                                          "verdict", "diagnosis", "help"};

const struct choices mode_choices = CHOICES("mode", mode_names);
const struct choices panel_choices = CHOICES("panel", panel_names);

struct view view_default(enum mode mode, unsigned panels) {
    struct view view = {.panels = panels, .criteria = STATE_CRITERIA, .pager.panels = panels};
    view_set_mode(&view, mode);
    return view;
}

void view_set_mode(struct view *view, enum mode mode) {
    view->mode = mode;
    if (mode != MODE_HIDDEN) {
        view->last_shown = mode;
    }
}

void view_reveal(struct view *view) {
    view->mode = view->last_shown;
}

void view_suggest_mode(struct view *view, enum mode mode) {
    if (view->mode == MODE_HIDDEN) {
        view->last_shown = mode;
    } else {
        view_set_mode(view, mode);
    }
}
