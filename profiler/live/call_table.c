#include "profiler/live/call_table.h"

#include <stdlib.h>
#include <string.h>

static const char *const order_names[CALL_ORDER_COUNT] = {"time", "count", "name"};
const struct choices call_order_choices = CHOICES("order", order_names);

static int compare(const void *first, const void *second, void *data) {
    const struct call_row *a = first;
    const struct call_row *b = second;
    enum call_order order = *(const enum call_order *)data;
    double lead = order == CALLS_BY_TIME    ? a->ms - b->ms
                  : order == CALLS_BY_COUNT ? (double)a->calls - (double)b->calls
                                            : 0;
    return lead != 0 ? (lead > 0 ? -1 : 1) : strcmp(a->name, b->name);
}

void call_table_sort(struct call_table *table, enum call_order order) {
    if (table->rows.count > 0) {
        qsort_r(table->rows.items, table->rows.count, sizeof *table->rows.items, compare, &order);
    }
}
