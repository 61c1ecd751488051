#include "inject/input/runs.h"

#include "base/number.h"

/* The numbers wrap around. */
static bool is_after(uint32_t event, uint32_t other) {
    return (int32_t)(event - other) > 0;
}

void runs_note(struct runs *runs, uint32_t event, bool is_hidden) {
    if (is_hidden && !runs->is_open) {
        runs->hidden[runs->count++ % RUNS_KEPT].first = event;
    }
    if (is_hidden) {
        runs->hidden[(runs->count - 1) % RUNS_KEPT].last = event;
    }
    runs->is_open = is_hidden;
    runs->has_any_event = true;
    runs->newest = event;
}

bool runs_have_reached(const struct runs *runs, uint32_t event) {
    return runs->has_any_event && !is_after(event, runs->newest);
}

bool runs_hide(const struct runs *runs, uint32_t event) {
    for (size_t i = 0; i < MIN_OF(runs->count, (size_t)RUNS_KEPT); i++) {
        if (!is_after(runs->hidden[i].first, event) && !is_after(event, runs->hidden[i].last)) {
            return true;
        }
    }
    return false;
}
