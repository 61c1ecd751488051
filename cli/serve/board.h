/* The machine that the apps run on, which may be this one: its relay, and the channels through it.
 */
#pragma once

#include "base/error.h"
#include "cli/relay/wire.h"

struct board_options {
    const char *destination; /* for ssh; NULL for this machine */
    const char *program;     /* vhud, on that machine */
    void (*on_list)(struct cursor list);
};

/* Waits for the relay's first line, for as long as ssh may ask the user something. */
bool board_connect(struct board_options options, struct error *error);

/* Why the relay cannot be reached just now; NULL while it can. */
const char *board_problem(void);
const char *board_destination(void);

struct pollfd board_poll(void);

/* Hands out what has come, sends what is due, and reconnects. Call it several times a second. */
void board_serve(void);
void board_flush(void);

/* It receives a channel's messages up to WIRE_CLOSE, which a lost connection causes too. */
struct channel_listener {
    void (*notify)(void *data, struct wire_message message);
    void *data;
};

/* Returns the channel, or 0 while none can be had. */
uint32_t board_open(enum wire_type type, struct cursor payload, struct channel_listener listener);
uint32_t board_open_app(enum wire_type type, uint64_t pid, struct channel_listener listener);
void board_send_line(uint32_t channel, const char *line, size_t length);

/* Sets it to 0, which is ignored. The listener is told nothing. */
void board_close(uint32_t *channel);
