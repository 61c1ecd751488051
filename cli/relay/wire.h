/* The messages between `vhud serve` and `vhud relay`, and the buffered descriptors that carry them.
 */
#pragma once

#include "base/bytes.h"
#include "inject/control/greeting.h"

#include <poll.h>

/* The relay's first line, which is the same in every version up to the two numbers. */
#define WIRE_HELLO_START "vhud relay "
#define WIRE_HELLO_PROTOCOL " with protocol "
#define WIRE_OWN_VERSION VHUD_VERSION WIRE_HELLO_PROTOCOL PROTOCOL_VERSION

enum {
    WIRE_HEADER_SIZE = 12, /* the type, the channel and the payload's size, in 32 bits each */
    WIRE_MAX_PAYLOAD = 256 << 20,
    WIRE_TIMEOUT_S = 10, /* of silence, after which either side gives the other up */
    WIRE_MAX_CHANNELS = 128,
};

enum wire_type {
    /* From the server, each with a new channel. The first two hold a pid. */
    WIRE_OPEN_COMMANDS = 1,
    WIRE_OPEN_STREAM,
    WIRE_LAUNCH, /* holds a mode, a folder and a command, a line each. The channel ends with the
                    app. */

    WIRE_OPENED, /* holds what tells this run of the app from others */
    WIRE_DATA,   /* a line of commands one way, and all its answers or whole entries the other */
    WIRE_CLOSE,  /* from the relay, it holds the reason */
    WIRE_LIST,   /* asked each second, and answered with the pid and the name of each app */
};

struct wire_message {
    uint32_t type;
    uint32_t channel;
    struct cursor payload;
};

void wire_put(struct text *out, uint32_t type, uint32_t channel, const void *payload, size_t size);

/* Descriptors that do not block, which may be one and the same. */
struct wire {
    int in_fd;
    int out_fd;
    struct text in;
    size_t taken;
    struct text out;
    size_t sent;
};

struct wire wire_open(int in_fd, int out_fd);
void wire_close(struct wire *wire);

/* For a wire on one socket. */
struct pollfd wire_poll(const struct wire *wire);

/* Each does what it can without waiting, and is false once the other end has gone. */
bool wire_receive(struct wire *wire);
bool wire_flush(struct wire *wire);

/* What has been received and not yet taken. It is valid until more is received. */
struct cursor wire_unread(const struct wire *wire);

/* False until a whole one has come. One that is too large breaks the wire. */
bool wire_take_message(struct wire *wire, struct wire_message *message);
