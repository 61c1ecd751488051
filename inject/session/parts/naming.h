/* Getting the names of the frozen frame's stacks into the debugger and the profile. */
#pragma once

#include <stdbool.h>

/* Takes the names that have arrived, without waiting. All of these need a frozen frame. */
void naming_follow(void);

/*
 * Both wait for the names and serve the window meanwhile. They return false if the user cancels,
 * and true if the time runs out. Timing waits briefly, since the look-up would take CPU time from
 * it.
 */
bool naming_wait_before_timing(void);
bool naming_wait_for_file(void);

/* Prints why any of the frame's modules have no lines, once for each module of the process. */
void naming_print_problems(void);
