#include "cli/serve/repeats.h"

void repeats_expect(struct repeats *repeats) {
    repeats->phase = repeats->last_frame ? REPEATS_UP_TO_LAST_FRAME : REPEATS_NONE;
    repeats->columns_to_come = repeats->columns;
    repeats->tail_to_come = repeats->tail;
}

static bool rises(uint64_t *last, uint64_t number) {
    bool does = number > *last;
    *last = does ? number : *last;
    return does;
}

static bool is_new_column(struct repeats *repeats) {
    if (repeats->columns_to_come > 0) {
        repeats->columns_to_come--;
        return false;
    }
    repeats->columns++;
    return true;
}

static bool is_new_frame(struct repeats *repeats, uint64_t frame) {
    uint64_t last = repeats->last_frame;
    if (frame <= last) {
        repeats->phase = frame == last ? REPEATS_TAIL : repeats->phase;
        return false;
    }
    if (repeats->phase != REPEATS_NONE && frame > last + 1) {
        repeats->first_lost = repeats->first_lost ? repeats->first_lost : last + 1;
        repeats->last_lost = frame - 1;
    }
    repeats->phase = REPEATS_NONE;
    repeats->last_frame = frame;
    repeats->tail = 0;
    return true;
}

/* Its frame's number cannot tell, since a GPU time comes after its FRAME and a mark may precede it.
 */
static bool is_new_part(struct repeats *repeats, uint64_t frame) {
    if (repeats->phase == REPEATS_UP_TO_LAST_FRAME && frame <= repeats->last_frame) {
        return false;
    }
    if (repeats->phase == REPEATS_TAIL && repeats->tail_to_come > 0) {
        repeats->tail_to_come--;
        return false;
    }
    repeats->tail++;
    return true;
}

bool repeats_is_new(struct repeats *repeats, const struct packed_entry *entry) {
    uint64_t number = packed_entry_first_field(entry);
    switch (entry->type) {
    case ENTRY_NAME:
        return rises(&repeats->last_name, number);
    case ENTRY_MODULE:
        return rises(&repeats->last_module, number);
    case ENTRY_COLUMN:
        return is_new_column(repeats);
    case ENTRY_SYSTEM:
        return repeats->phase == REPEATS_NONE;
    case ENTRY_FRAME:
        return is_new_frame(repeats, number);
    case ENTRY_EXPLANATION:
        /* The relay writes it at no fixed place, and a second one only replaces the first. */
        return true;
    default:
        return !packed_entry_is_of_a_frame(entry) || is_new_part(repeats, number);
    }
}
