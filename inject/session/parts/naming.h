/* Getting the names of the frozen frame's stacks into the debugger and the profile. */
#pragma once

#include "frame_debugger/origins.h"
#include "inject/session/parts/queue.h"

/* Takes the names that have arrived, without waiting. These need a frozen frame. */
void naming_follow(void);

/* The same, and false while more are to come. */
bool naming_has_all(void);

/*
 * Both wait for the names and serve the window meanwhile. They return false if the user cancels,
 * and true if the time runs out. Timing waits briefly, since the look-up would take CPU time from
 * it.
 */
bool naming_wait_before_timing(void);
bool naming_wait_for_file(void);

/* For a file that holds names. Also tells a script's user why any are lacking. */
bool naming_wait_and_explain(const struct queued *command);

/* Prints why any of its modules have no lines, each reason once. It needs no frozen frame. */
void naming_explain(const struct origin *origin);
