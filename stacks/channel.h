/* Whole messages over a socket, each after its length. It raises no SIGPIPE. */
#pragma once

#include "base/bytes.h"
#include "base/descriptor.h"

struct channel {
    struct descriptor socket;
    bool (*must_give_up)(void); /* asked many times a second during a wait; may be NULL */
    struct text outgoing;
    struct text incoming;
};

/* Starts a message, which the caller adds to. */
struct text *channel_begin(struct channel *channel);

/* After either of these has failed, the channel is good only for closing. */
bool channel_send(struct channel *channel);

/* `message` lasts until the next one is received. */
bool channel_receive(struct channel *channel, struct cursor *message);

void channel_close(struct channel *channel);
