#include "inject/input/hidden_ranges.h"

#include "base/number.h"

/* The numbers wrap around. */
static bool is_after(uint32_t event, uint32_t other) {
    return (int32_t)(event - other) > 0;
}

void hidden_ranges_add(struct hidden_ranges *ranges, uint32_t event, bool is_hidden) {
    if (is_hidden && !ranges->is_open) {
        ranges->hidden[ranges->count++ % MAX_HIDDEN_RANGES].first = event;
    }
    if (is_hidden) {
        ranges->hidden[(ranges->count - 1) % MAX_HIDDEN_RANGES].last = event;
    }
    ranges->is_open = is_hidden;
    ranges->has_any_event = true;
    ranges->newest = event;
}

bool hidden_ranges_have_reached(const struct hidden_ranges *ranges, uint32_t event) {
    return ranges->has_any_event && !is_after(event, ranges->newest);
}

bool hidden_ranges_contain(const struct hidden_ranges *ranges, uint32_t event) {
    for (size_t i = 0; i < MIN_OF(ranges->count, (size_t)MAX_HIDDEN_RANGES); i++) {
        if (!is_after(ranges->hidden[i].first, event) && !is_after(event, ranges->hidden[i].last)) {
            return true;
        }
    }
    return false;
}
