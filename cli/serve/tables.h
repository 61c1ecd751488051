/* What a reader needs of a session's past to start in its middle: names, modules and messages. */
#pragma once

#include "base/id_map.h"
#include "profiler/recording/entries.h"

/* A zeroed one is empty. */
struct tables {
    struct text entries;    /* they only grow, and fail without memory */
    struct id_map messages; /* those that have changed since the last settling, by serial number */
    size_t wording_bytes;
};

/* Takes each entry that is not of a frame. */
void tables_add(struct tables *tables, const struct packed_entry *entry);

/* Returns the size of the entries that stand for all that has been added. */
size_t tables_settle(struct tables *tables);

void tables_finish(struct tables *tables);
