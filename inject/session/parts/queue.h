/* The commands that wait to be run, in order, from keys, the script and requests alike. */
#pragma once

#include "inject/control/request.h"

enum command_origin {
    FROM_HUD, /* a key or the pointer */
    FROM_SCRIPT,
    FROM_REQUEST, /* `vhud ctl` or vhud.h */
};

struct queued {
    struct command command; /* its path and text are borrowed */
    enum command_origin origin;
    uint64_t batch;        /* the same for the commands of one key, --at or request; it grows */
    uint64_t frame;        /* that the script gave it for */
    struct answer *answer; /* that a request is owed; else NULL */
    bool passes_hold;      /* of the script's, and not held back with the rest of it */
    bool opens_batch;
    uint64_t viewer; /* that asked for it; 0 for none */
};

/* Each adds one batch. Without memory the commands are dropped, and their origin is told. */
void queue_add_from_hud(const struct command *commands, size_t count);
bool queue_add_from_script(const struct command *commands, size_t count, uint64_t frame,
                           bool passes_hold);
void queue_add_request(struct request *request);

/* Ahead of all others, as if from a key. */
void queue_add_first(const struct command *command, uint64_t viewer);

/*
 * Sets the rest of a batch aside, and with `holds_script` the script's other commands too, those
 * still to come included. The queue runs on without them. False without memory.
 */
bool queue_hold(uint64_t batch, bool holds_script);

/* Puts them back, ahead of all others. */
void queue_release_held(void);

/* As queue_at. */
const struct queued *queue_held_at(size_t index);

/* The one that has `index` others ahead of it, or NULL. Valid until the queue changes. */
const struct queued *queue_at(size_t index);

static inline const struct queued *queue_peek(void) {
    return queue_at(0);
}

struct queued queue_take(size_t index);

/* Drops what follows in a batch and counts on a freeze or a profile that did not happen. */
void queue_fail_dependents(uint64_t batch, const char *why);

static inline void queue_drop_dependents(uint64_t batch) {
    queue_fail_dependents(batch, "it was not run, since the command before it failed");
}

void queue_drop_script(void);

/* Whether the frame that begins now must be captured. */
bool queue_needs_capture(void);

/* Whether a key asks for the app to run again. */
bool queue_has_resuming_key(void);

/* In a forked child. */
void queue_forget_all(void);
