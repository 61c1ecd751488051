#include "cli/recording/selection.h"

#include <stdlib.h>

bool selection_keeps_all(const struct selection *selection) {
    return !selection->from && !selection->to && !selection->surface;
}

bool selection_spans(const struct selection *selection, uint64_t frame) {
    return frame >= selection->from && (!selection->to || frame <= selection->to);
}

/* A text may belong to a frame that never ended, and so has no surface. */
static bool is_selected(const struct recording *recording, uint64_t frame) {
    return recording->selection.surface ? recording_find(recording, frame, &(size_t){0})
                                        : selection_spans(&recording->selection, frame);
}

static int by_message_and_count(const void *first, const void *second) {
    const struct message_state *a = first;
    const struct message_state *b = second;
    if (a->index != b->index) {
        return a->index < b->index ? -1 : 1;
    }
    if (a->message.count != b->message.count) {
        return a->message.count < b->message.count ? -1 : 1;
    }
    return (a->message.text == NULL) - (b->message.text == NULL);
}

/*
 * A message has an entry in each frame in which it repeats. Its first entry may also stand for
 * repeats from before the recording, and only the last of those is known to be in that frame.
 */
static struct recorded_message cut_message(const struct recording *recording,
                                           const struct message_state *first,
                                           const struct message_state *end) {
    const struct recorded_message *wording = &recording->messages.items[first->index];
    struct recorded_message cut = {0};
    for (const struct message_state *state = first; state < end; state++) {
        const struct recorded_message *now = &state->message;
        wording = now->text ? now : wording;
        if (!is_selected(recording, now->last_frame)) {
            continue;
        }
        bool is_whole = state == first && is_selected(recording, now->first_frame);
        uint64_t repeats = state > first ? now->count - state[-1].message.count
                           : is_whole    ? now->count
                                         : 1;
        uint64_t first_frame = is_whole ? now->first_frame : now->last_frame;
        cut = (struct recorded_message){
            wording->kind,       wording->text,
            cut.count + repeats, cut.count ? cut.first_frame : first_frame,
            now->last_frame,     wording->stack};
    }
    return cut;
}

static void cut_messages(struct recording *recording, message_states *states) {
    size_t kept = 0;
    if (states->count > 0) {
        qsort(states->items, states->count, sizeof *states->items, by_message_and_count);
    }
    for (size_t first = 0, end = 0; first < states->count; first = end) {
        while (end < states->count && states->items[end].index == states->items[first].index) {
            end++;
        }
        struct recorded_message cut =
            cut_message(recording, states->items + first, states->items + end);
        if (cut.count > 0) {
            recording->messages.items[kept++] = cut;
        }
    }
    recording->messages.count = kept;
}

void selection_cut_texts(struct recording *recording, message_states *states) {
    if (selection_keeps_all(&recording->selection)) {
        return;
    }
    cut_messages(recording, states);
    size_t marks = 0;
    ARRAY_FOR_EACH (mark, &recording->marks) {
        if (is_selected(recording, mark->frame)) {
            recording->marks.items[marks++] = *mark;
        }
    }
    recording->marks.count = marks;
    size_t profiles = 0;
    ARRAY_FOR_EACH (profile, &recording->profiles) {
        if (is_selected(recording, profile->frame)) {
            recording->profiles.items[profiles++] = *profile;
        }
    }
    recording->profiles.count = profiles;
}
