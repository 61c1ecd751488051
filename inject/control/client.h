/* One connection: a line of commands in, a line of JSON out for each, and then an empty line. */
#pragma once

#include "base/descriptor.h"
#include "inject/control/request.h"
#include "inject/control/streaming.h"

struct client {
    struct descriptor socket; /* closed for a free slot */
    pid_t pid;
    int64_t last_active_ns;
    uint64_t viewer; /* 0 unless it is a viewer's */
    bool input_has_ended;
    struct text in;
    struct text out;
    size_t sent;
    struct request *request; /* NULL between lines */
    size_t answered;
    struct streaming streaming;
    bool is_watching;
    uint64_t next_watched;
    uint64_t frames_watched;
};

/* Takes the descriptor. With a reason, that is all the client receives. */
void client_open(struct client *client, int fd, const char *refusal);
void client_close(struct client *client);

/* What to poll for. */
short client_events(const struct client *client);

/* Does what can be done without waiting, and closes a client that is done or gone. */
void client_serve(struct client *client, short events);

/* Whether something is yet to reach it. */
static inline bool client_has_pending_reply(const struct client *client) {
    return client->request || client->streaming.is_on || client->out.length > 0;
}

/* In a forked child, which is another run. */
void client_forget_run(void);
