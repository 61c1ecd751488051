/* How a person has set the console up. */
#pragma once

#include "base/messages.h"

/* A zeroed view shows everything, and follows the newest message. */
struct console_view {
    unsigned hidden_kinds; /* a bit for each */
    uint64_t last_serial;  /* of the message at the bottom; 0 for the newest */
    bool clears_each_frame;
    bool is_stopped;
};

static inline bool console_view_shows(const struct console_view *view,
                                      const struct message *message) {
    return !(view->hidden_kinds >> message->kind & 1);
}

/* Among the messages that pass the filter, from 1. */
struct console_place {
    size_t count;
    size_t last;
};

struct console_place console_view_place(const struct console_view *view,
                                        const struct message_list *list);
