/* While the app is frozen, vhud is its window's event loop. */
#pragma once

#include <stdbool.h>

/* Shows the frozen frame, and waits until there is a command or the freeze is interrupted. */
void freeze_loop_wait(void);

/* Does a short part of a long job, and returns the progress. At 1 the job is done. */
typedef double freeze_loop_step(void *job);

/* Runs the job, and serves the window between its steps. False if it was cancelled. */
bool freeze_loop_work(const char *label, freeze_loop_step *step, void *job);
