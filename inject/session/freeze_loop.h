/* Holding the app inside its present. Meanwhile vhud is the window's event loop. */
#pragma once

#include "inject/session/state.h"

/* The frame must have been recorded. */
void freeze_loop_begin(struct session *session);
void freeze_loop_end(struct session *session);

/*
 * For a thread that is about to run the app's exit handlers. They may join the frozen thread, or
 * destroy the driver under a replay, so this ends a freeze and waits for that.
 */
void freeze_loop_before_exit(void);

/* Shows the frozen frame, and waits until there is a command or `must_resume` is set. */
void freeze_loop_wait(struct session *session);

/* Does a short part of a long job, and returns the progress. At 1 the job is done. */
typedef double freeze_loop_step(struct session *session, void *job);

/* Runs the job, and serves the window between its steps. False if it was cancelled. */
bool freeze_loop_work(struct session *session, const char *label, freeze_loop_step *step,
                      void *job);
