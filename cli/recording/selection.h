/* Cuts a recording's marks, messages and profiles to its selected frames. */
#pragma once

#include "cli/recording/recording.h"

/* A message as one of its entries has it. Its kind and text are NULL unless they were new there. */
struct message_state {
    size_t index; /* in the recording's messages */
    struct recorded_message message;
};

typedef ARRAY(struct message_state) message_states;

bool selection_keeps_all(const struct selection *selection);
bool selection_spans(const struct selection *selection, uint64_t frame);

/* Once all frames are read. A message then counts only its repeats in those. It sorts `states`. */
void selection_cut_texts(struct recording *recording, message_states *states);
