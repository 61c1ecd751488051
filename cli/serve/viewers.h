/*
 * The open pages. Each reads one feed of messages, in the wire's framing, and has its own channel
 * to its app. What it began there ends when that channel closes.
 */
#pragma once

#include "base/bytes.h"
#include "base/error.h"

enum {
    /* A browser opens six connections to a server, and needs some for its requests. */
    MAX_VIEWERS = 4,
    VIEWER_NAME_SIZE = 40,
};

/* The page has these numbers too. */
enum feed_type {
    FEED_STATE = 1, /* JSON: the connection and the apps. It comes at least each second. */
    FEED_STATUS,    /* the app's answer to `status` */
    FEED_RECORDING, /* the next bytes of a .vhud file */
    FEED_REPLY,     /* the answers to the request whose number is the channel */
    FEED_FAILURE,   /* why that request got none */
};

/* The app that a page with no other choice opens; 0 for none. */
void viewers_suggest(uint32_t app);

/* Starts a feed, in place of any under that name. Returns its number, or 0 for too many viewers. */
uint64_t viewers_attach(const char *name, uint32_t app);

/* The viewer stays a moment longer, so that a reload keeps its frame frozen. */
void viewers_detach(uint64_t feed);

/* Whether viewers_read would give something, or fail. */
bool viewers_have_news(uint64_t feed);

/* Adds whole messages. False once the feed is over. */
bool viewers_read(uint64_t feed, struct text *out);

struct viewer;

/* NULL for none. It counts as a sign of life. */
struct viewer *viewers_find(const char *name);

/* The outcome of the first two comes in the feed. */
void viewer_run(struct viewer *viewer, uint32_t request, struct cursor line);
void viewer_launch(struct viewer *viewer, uint32_t request, struct cursor order);
void viewer_cancel(const struct viewer *viewer);

/* Lets go of those that have left or fallen silent. Returns whether any remain. */
bool viewers_sweep(void);
