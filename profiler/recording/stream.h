/*
 * A recording's entries on their way from the recorder to a viewer's connection. Neither side ever
 * waits for the other. A stream is known by its slot.
 */
#pragma once

#include "base/text.h"

enum {
    MAX_STREAMS = 4
};

/* For the reader. The recorder begins it later. Returns -1 if all are in use. */
int stream_request(void);

/* Swaps what is pending for `entries`, which must be empty. False once the reader fell behind. */
bool stream_read(int slot, struct text *entries);
void stream_release(int slot);

/* For the recorder. Returns a stream that has been requested and is now open, or -1. */
int stream_begin_next(void);

/* Takes whole entries. False ends it: its reader has gone, or has fallen too far behind. */
bool stream_add(int slot, const struct text *entries);

/* In a forked child. */
void stream_forget_all(void);
