/* The launcher's script: --at, --frames and --experiment. Only the first renderer follows it. */
#pragma once

#include "hud/command.h"

/* Turns its experiments on, unless another process has presented already. */
void script_start(void);

/* Queues what it has for the frame that begins now. */
void script_queue_commands(void);

/* Whether it has changed anything yet. */
bool script_has_begun(void);

/* For good. It only stores, so a forked child may call it. */
void script_abandon(void);

/* Whether it has a command that passes `test` for any frame up to this one. */
bool script_has_command(uint64_t last_frame, bool (*test)(const struct command *command));

/* The next frame that it has commands for, and the one that --frames ends at; 0 for none. */
uint64_t script_next_frame(void);
uint64_t script_last_frame(void);

/* A command of its own has failed, which the exit status tells. For any thread. */
void script_note_failure(void);
bool script_has_failed(void);
