/* What looks wrong in a frame. */
#pragma once

#include "frame_debugger/gl/replay.h"
#include "frame_debugger/inspector_rows.h"

/* Those with the same words are one. */
struct warning {
    const char *rule;
    char text[320];
    ARRAY(size_t) draws; /* empty in a frame that has none */
};

/* A zeroed list is empty. */
struct warnings {
    ARRAY(struct warning *) list; /* by their first draws */
    struct id_map by_text;
};

/* Replays the frame. `issue` carries out each event. Call between its guards. */
void warnings_find(struct warnings *warnings, const struct frame *frame,
                   struct replay_visitor issue);

/* All of them as entries, or with a draw's number, that draw's as text. */
void warnings_describe(const struct warnings *warnings, size_t draw_number,
                       struct inspector_rows *table);
void warnings_finish(struct warnings *warnings);
