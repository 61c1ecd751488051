/* Which of many ranges of addresses holds one. A zeroed table is empty and ready for use. */
#pragma once

#include "base/array.h"

#include <stdint.h>

struct range {
    uint64_t start;
    uint64_t end;
    size_t item;
    unsigned rank;
    uint64_t furthest_end; /* of this one and all before it */
};

struct ranges {
    ARRAY(struct range) all;
    bool is_sorted;
};

void ranges_add(struct ranges *ranges, struct range range);

/* The one that starts last; among those that start together, the highest rank. NULL for none. */
const struct range *ranges_find(struct ranges *ranges, uint64_t address);
