/* The API functions that one frame called. */
#pragma once

#include "base/choice.h"

/* What a function's time goes to. */
enum call_work {
    CALL_DOES_OTHER,
    CALL_MOVES_DATA, /* it uploads or copies, or makes mipmaps */
    CALL_DISPATCHES,
    CALL_RUNS_LISTS,
    CALL_WAITS, /* for the GPU */
    CALL_WORK_COUNT,
};

struct call_table {
    bool is_known;
    ARRAY(struct call_row {
        const char *name;
        uint64_t calls;
        double ms;
        enum call_work work;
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
