/* Giving commands up: for `cancel`, and for a client that has gone. */
#pragma once

#include "inject/session/parts/queue.h"

/* Fails what is older than that batch and waits for a frame, and ends `freeze when`. */
void cancelling_give_up(uint64_t batch);

/* The same for the freezes alone. */
void cancelling_give_up_freezes(uint64_t batch);

/* Drops the commands of clients that have gone. Not while a command runs. */
void cancelling_drop_abandoned(void);

/* Finds a `cancel` that goes ahead of the queue, which is one that opens its line. */
bool cancelling_find_command(size_t *index);

/* Around a command that may take long; NULL after it. It is borrowed. */
void cancelling_note_running(const struct queued *queued);

/* Whether the command that is running is to give up. */
bool cancelling_is_due(void);
