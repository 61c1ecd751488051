/* The API functions that one frame called. */
#pragma once

#include "base/choice.h"

struct call_table {
    bool is_known;
    ARRAY(struct call_row {
        const char *name;
        uint64_t calls;
        double ms;
    })
    rows;
};

enum call_order {
    CALLS_BY_TIME,
    CALLS_BY_COUNT,
    CALLS_BY_NAME,
    CALL_ORDER_COUNT,
};

extern const struct choices call_order_choices;

void call_table_sort(struct call_table *table, enum call_order order);
