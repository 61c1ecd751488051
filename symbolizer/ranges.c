#include "symbolizer/ranges.h"

#include "base/number.h"
#include "symbolizer/memory.h"

void ranges_add(struct ranges *ranges, struct range range) {
    if (range.start < range.end) {
        *APPEND(&ranges->all) = range;
        ranges->is_sorted = false;
    }
}

static int compare(const void *first, const void *second) {
    const struct range *a = first;
    const struct range *b = second;
    if (a->start != b->start) {
        return a->start < b->start ? -1 : 1;
    }
    if (a->rank != b->rank) {
        return a->rank < b->rank ? -1 : 1;
    }
    return (a->item < b->item) - (a->item > b->item);
}

static void sort(struct ranges *ranges) {
    qsort(ranges->all.items, ranges->all.count, sizeof *ranges->all.items, compare);
    uint64_t end = 0;
    ARRAY_FOR_EACH (range, &ranges->all) {
        end = MAX_OF(end, range->end);
        range->furthest_end = end;
    }
    ranges->is_sorted = true;
}

const struct range *ranges_find(struct ranges *ranges, uint64_t address) {
    if (!ranges->is_sorted && ranges->all.count) {
        sort(ranges);
    }
    const struct range *all = ranges->all.items;
    size_t after = 0;
    for (size_t high = ranges->all.count; after < high;) {
        size_t middle = after + (high - after) / 2;
        if (all[middle].start <= address) {
            after = middle + 1;
        } else {
            high = middle;
        }
    }
    for (; after > 0 && all[after - 1].furthest_end > address; after--) {
        if (all[after - 1].end > address) {
            return &all[after - 1];
        }
    }
    return NULL;
}
