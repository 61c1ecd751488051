/* The relay's end of a channel: one connection to an app, or to the keeper of a launched one. */
#pragma once

#include "cli/relay/wire.h"

/* A zeroed one is closed. */
struct relayed {
    uint32_t number;
    struct wire wire;
    bool awaits_greeting;
    bool is_stream;
    size_t searched; /* of what is unread, for the end of an answer */
    struct live_annotator *annotator;
};

/* These add their messages for the server to `out`. A failure closes the channel. */
void relayed_open(struct relayed *channel, struct wire_message order, struct text *out);
void relayed_serve(struct relayed *channel, short events, struct text *out);

void relayed_close(struct relayed *channel);
