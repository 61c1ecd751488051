/* The user's console settings. */
#pragma once

#include "base/messages.h"

/* A zeroed view shows everything, and follows the newest message. */
struct console_view {
    unsigned hidden_kinds;    /* a bit for each */
    uint64_t last_serial;     /* of the message at the bottom; 0 for the newest */
    uint64_t selected_serial; /* of the one that shows its whole stack; 0 for none */
    bool keeps_selected;      /* in view, instead of following the newest */
    bool clears_each_frame;
    bool is_stopped;
};

static inline bool console_view_shows(const struct console_view *view,
                                      const struct message *message) {
    return !(view->hidden_kinds >> message->kind & 1);
}

/* How many messages pass the filter, and which of them is at the bottom, counted from 1. */
struct console_scroll {
    size_t count;
    size_t last;
};

struct console_scroll console_view_scroll(const struct console_view *view,
                                          const struct message_list *list);
