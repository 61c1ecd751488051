/* What looks wrong in a frame. */
#pragma once

#include "base/id_map.h"
#include "frame_debugger/inspector_rows.h"

struct warning {
    const char *rule;
    char text[320];
    ARRAY(size_t) draws; /* empty in a frame that has none */
};

/* A zeroed list is empty. */
struct warnings {
    ARRAY(struct warning *) list; /* in the order of their first draws */
    struct id_map by_text;
};

/* Warnings with the same text are merged. `rule` is not copied. Add them in the draws' order. */
void warnings_add(struct warnings *warnings, const char *rule, const char *text,
                  size_t draw_number);

/* Lists that draw's warnings as text, or for draw 0 all of them as entries. */
void warnings_describe(const struct warnings *warnings, size_t draw_number,
                       struct inspector_rows *table);
void warnings_finish(struct warnings *warnings);
