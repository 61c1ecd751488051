/*
 * A stream that begins again starts with the tables and with what the flight recorder holds. This
 * tells the entries that came before from those that are new.
 */
#pragma once

#include "profiler/recording/entries.h"

/* A zeroed one has seen nothing. */
struct repeats {
    uint64_t last_name;
    uint64_t last_module;
    uint64_t columns;
    uint64_t last_frame;
    uint64_t tail; /* so many of the app's entries of any frame came after that FRAME */

    enum {
        REPEATS_NONE,
        REPEATS_UP_TO_LAST_FRAME,
        REPEATS_TAIL,
    } phase;
    uint64_t columns_to_come; /* again */
    uint64_t tail_to_come;

    uint64_t first_lost; /* frames that never came; 0 for none */
    uint64_t last_lost;
};

void repeats_expect(struct repeats *repeats);

/* Takes each entry in turn. */
bool repeats_is_new(struct repeats *repeats, const struct packed_entry *entry);
