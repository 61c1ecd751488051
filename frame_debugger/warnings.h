/* What looks wrong in a frame. */
#pragma once

#include "base/id_map.h"
#include "frame_debugger/inspector_rows.h"
#include "frame_debugger/origins.h"

struct warning {
    const char *rule;
    char text[320];
    const struct origin *origin; /* of its first draw or call; may be NULL */
    bool is_of_call;
    ARRAY(size_t) draws; /* empty in a frame that has none */
};

/* A zeroed list is empty. */
struct warnings {
    ARRAY(struct warning *) list; /* in the order of their first draws */
    struct id_map by_text;
};

/* One occasion of a warning. */
struct mistake {
    const char *rule; /* it is not copied */
    const char *text;
    size_t draw_number;
    const struct origin *origin;
    bool is_of_call; /* of any call up to that draw, and not of the draw's state */
};

/*
 * Those with the same text are merged, but calls only with others from the same place in the app.
 * Add them in the draws' order.
 */
void warnings_add(struct warnings *warnings, struct mistake mistake);

/* Lists that draw's warnings as text, or for draw 0 all of them as entries. */
void warnings_describe(const struct warnings *warnings, size_t draw_number,
                       struct inspector_rows *table);
void warnings_finish(struct warnings *warnings);
