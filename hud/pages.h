/* A small surface shows one page of a screen at a time. This is which, and what turns them. */
#pragma once

#include "base/text.h"
#include "hud/style.h"

/* In the order in which they turn. The panels that are off by default come first. */
enum page {
    PAGE_DIAGNOSIS,
    PAGE_MEMORY,
    PAGE_SCOPES,
    PAGE_CALLS,
    PAGE_BATCHES,
    PAGE_TIMING,
    PAGE_GRAPH,
    PAGE_DRAWS = PAGE_GRAPH + STYLE_MAX_GRAPHS,
    PAGE_UNITS,
    PAGE_HISTOGRAM,
    PAGE_RESOURCES,
    PAGE_INFO,

    PAGE_CONSOLE,

    PAGE_EVENTS,
    PAGE_INSPECTOR,
    PAGE_TEXTURES,

    PAGE_RANKING,
    PAGE_UNIT_BARS,
    PAGE_WHAT_IF,
    PAGE_TOTALS,
    PAGE_SUMMARY,

    PAGE_PICTURE,
    PAGE_NOTES, /* what alters the app, and what a frozen frame lacks */
    PAGE_HELP,
    PAGE_NONE,
};

/* What decides the pages, apart from the view. Each is zeroed for none. */
struct page_facts {
    unsigned graphs; /* a bit for each of the style's */
    unsigned experiments;
    bool has_condition;
    bool has_other_notes;
    uint64_t diagnosed_frame;
    uint64_t frozen_frame;
    int inspector;
    size_t inspector_row;
    char traced_pixel[64];
    int picture[8]; /* whatever chooses what it shows */
    uint64_t profiled_frame;
    double what_if_ms;
    bool has_what_if; /* for the selected bucket */
};

enum {
    PAGER_SCREENS = 7 /* the modes, and the help */
};

/* How a page was last drawn, which depends on the surface. Zeroed if it has not been. */
struct page_look {
    int part_count;
    bool has_viewer; /* the picture is beside it, with its title and its choices */
};

/* A zeroed one is at the first page of each screen. */
struct pager {
    struct page_place {
        enum page page;
        enum page previous; /* for when that page is gone */
        int part;           /* of a page that is longer than the surface */
        struct page_look look;
    } places[PAGER_SCREENS];
    struct page_facts facts;
    unsigned panels;
};

/* COMMAND_PAGE's choice. All but the first come from the buttons for a finger. */
enum page_action {
    PAGE_TURN,
    PAGE_CHOOSE, /* closes the menu, and runs the binding of that number */
    PAGE_LEAVE,  /* resumes, and gives the controls back */
};

struct view;
struct command;

/* Turns to whatever has been opened since the last call. */
void pages_follow(struct view *view, const struct page_facts *facts);

/* The next call turns to it even if it was open already. */
void pages_reopen_panel(struct view *view, int panel);
void pages_reopen_inspector(struct view *view);

/* Fails for a number that the screen has no page of. */
bool pages_turn(struct view *view, const struct command *command, struct error *error);

void pages_note_look(struct view *view, struct page_look look);

struct open_page {
    enum page page;
    int number; /* from 1 */
    int count;
    int part;
};

struct open_page pages_find_open(const struct view *view);
