#include "hud/pages.h"

#include "hud/command.h"
#include "hud/view.h"

#include <string.h>

#define PAGE_BIT(page) (UINT64_C(1) << (page))

enum {
    HELP_SCREEN = MODE_HIDDEN + 1
};

_Static_assert(HELP_SCREEN + 1 == PAGER_SCREENS, "each screen has a place");

static uint64_t pages_of_panels(unsigned panels) {
    static const enum page pages[] = {
        [PANEL_INFO] = PAGE_INFO,           [PANEL_TIMING] = PAGE_TIMING,
        [PANEL_UNITS] = PAGE_UNITS,         [PANEL_DRAWS] = PAGE_DRAWS,
        [PANEL_BATCHES] = PAGE_BATCHES,     [PANEL_MEMORY] = PAGE_MEMORY,
        [PANEL_RESOURCES] = PAGE_RESOURCES, [PANEL_SCOPES] = PAGE_SCOPES,
        [PANEL_CALLS] = PAGE_CALLS,         [PANEL_HISTOGRAM] = PAGE_HISTOGRAM,
        [PANEL_VERDICT] = PAGE_INFO,        [PANEL_DIAGNOSIS] = PAGE_DIAGNOSIS,
    };
    uint64_t bits = 0;
    for (enum panel panel = 0; panel < COUNT_OF(pages); panel++) {
        bits |= panels & PANEL_BIT(panel) ? PAGE_BIT(pages[panel]) : 0;
    }
    return bits;
}

static int screen_of(const struct view *view) {
    return view_shows(view, PANEL_HELP) ? HELP_SCREEN : (int)view->last_shown;
}

static uint64_t list_pages(const struct view *view) {
    const struct page_facts *facts = &view->pager.facts;
    bool has_notes = facts->experiments || facts->has_condition || facts->has_other_notes;
    uint64_t pages = has_notes ? PAGE_BIT(PAGE_NOTES) : 0;
    uint64_t batches = pages_of_panels(view->panels & PANEL_BIT(PANEL_BATCHES));
    switch (screen_of(view)) {
    case HELP_SCREEN:
        return PAGE_BIT(PAGE_HELP);
    case MODE_DASHBOARD:
        return pages | pages_of_panels(view->panels) | (uint64_t)facts->graphs << PAGE_GRAPH;
    case MODE_CONSOLE:
        return pages | PAGE_BIT(PAGE_CONSOLE);
    case MODE_DEBUGGER:
        return !facts->frozen_frame ? pages
                                    : pages | PAGE_BIT(PAGE_EVENTS) | PAGE_BIT(PAGE_INSPECTOR) |
                                          PAGE_BIT(PAGE_TEXTURES) | PAGE_BIT(PAGE_PICTURE);
    case MODE_PROFILER:
        pages |= facts->frozen_frame && facts->profiled_frame ? PAGE_BIT(PAGE_PICTURE) : 0;
        pages |= facts->has_what_if ? PAGE_BIT(PAGE_WHAT_IF) : 0;
        return !facts->profiled_frame ? pages
                                      : pages | PAGE_BIT(PAGE_RANKING) | PAGE_BIT(PAGE_UNIT_BARS) |
                                            PAGE_BIT(PAGE_TOTALS) | PAGE_BIT(PAGE_SUMMARY);
    default:
        return pages | batches;
    }
}

static enum page first_of(uint64_t pages) {
    return pages ? (enum page)__builtin_ctzll(pages) : PAGE_NONE;
}

struct open_page pages_find_open(const struct view *view) {
    const struct page_place *place = &view->pager.places[screen_of(view)];
    uint64_t pages = list_pages(view);
    enum page page = pages & PAGE_BIT(place->page)       ? place->page
                     : pages & PAGE_BIT(place->previous) ? place->previous
                                                         : first_of(pages);
    return (struct open_page){page, __builtin_popcountll(pages & (PAGE_BIT(page) - 1)) + 1,
                              __builtin_popcountll(pages), page == place->page ? place->part : 0};
}

static void turn_to(struct view *view, int screen, enum page page) {
    struct page_place *place = &view->pager.places[screen];
    *place = (struct page_place){page, page == place->page ? place->previous : place->page};
}

void pages_note_look(struct view *view, struct page_look look) {
    if (look.part_count == 0) {
        return;
    }
    struct page_place *place = &view->pager.places[screen_of(view)];
    struct open_page open = pages_find_open(view);
    place->page = open.page;
    place->part = MIN_OF(open.part, look.part_count - 1);
    place->look = look;
}

static void follow_debugger(struct view *view, const struct page_facts *facts) {
    const struct page_facts *before = &view->pager.facts;
    const struct page_facts fresh = {.inspector = MIN_OF(before->inspector, 0)};
    if (facts->frozen_frame != before->frozen_frame) {
        turn_to(view, MODE_DEBUGGER, PAGE_EVENTS);
        before = &fresh;
    }
    if (facts->inspector != before->inspector || facts->inspector_row != before->inspector_row ||
        strcmp(facts->traced_pixel, before->traced_pixel) != 0) {
        turn_to(view, MODE_DEBUGGER, PAGE_INSPECTOR);
    } else if (!view->pager.places[MODE_DEBUGGER].look.has_viewer &&
               memcmp(facts->picture, before->picture, sizeof facts->picture) != 0) {
        turn_to(view, MODE_DEBUGGER, PAGE_PICTURE);
    }
}

void pages_follow(struct view *view, const struct page_facts *facts) {
    struct pager *pager = &view->pager;
    const struct page_facts *before = &pager->facts;
    if ((facts->experiments & ~before->experiments) ||
        (facts->has_condition && !before->has_condition)) {
        turn_to(view, facts->frozen_frame ? (int)view->last_shown : MODE_DASHBOARD, PAGE_NOTES);
    }
    uint64_t opened = pages_of_panels(view->panels & ~pager->panels);
    opened |= facts->diagnosed_frame != before->diagnosed_frame ? PAGE_BIT(PAGE_DIAGNOSIS) : 0;
    if (opened) {
        turn_to(view, MODE_DASHBOARD, first_of(opened));
    }
    if (facts->frozen_frame) {
        follow_debugger(view, facts);
    }
    if (facts->profiled_frame != before->profiled_frame) {
        turn_to(view, MODE_PROFILER, PAGE_RANKING);
    }
    if (facts->has_what_if && facts->what_if_ms != before->what_if_ms) {
        turn_to(view, MODE_PROFILER, PAGE_WHAT_IF);
    }
    /* A frozen frame has another menu than a running app. */
    if (!facts->frozen_frame != !before->frozen_frame) {
        turn_to(view, HELP_SCREEN, PAGE_HELP);
    }
    pager->facts = *facts;
    pager->panels = view->panels;
}

void pages_reopen_panel(struct view *view, int panel) {
    view->pager.panels &= ~PANEL_BIT(panel);
}

void pages_reopen_inspector(struct view *view) {
    view->pager.facts.inspector = -1;
}

bool pages_turn(struct view *view, const struct command *command, struct error *error) {
    struct page_place *place = &view->pager.places[screen_of(view)];
    struct open_page open = pages_find_open(view);
    int part_count = open.page == place->page ? MAX_OF(place->look.part_count, 1) : 1;
    int part = open.part + (command->movement == MOVE_NEXT ? 1 : -1);
    if (command->movement != MOVE_TO && (open.count <= 1 || (part >= 0 && part < part_count))) {
        place->part = (part + part_count) % part_count;
        return true;
    }
    struct command from_zero = *command;
    from_zero.number--;
    int index = command_cycle(&from_zero, open.number - 1, open.count);
    if (index < 0) {
        return FAIL(error, "there is no page %llu; this screen has %d",
                    (unsigned long long)command->number, open.count);
    }
    uint64_t pages = list_pages(view);
    while (index-- > 0) {
        pages &= pages - 1;
    }
    turn_to(view, screen_of(view), first_of(pages));
    return true;
}
