/* Holding the app inside its present. Meanwhile vhud is the window's event loop. */
#pragma once

#include "inject/session/state.h"

/* The frame must have been recorded. */
void hold_begin(struct session *session);
void hold_end(struct session *session);

/*
 * For a thread that is about to run the app's exit handlers. They may join the frozen thread, or
 * destroy the driver under a replay, so this ends a freeze and waits for that.
 */
void hold_before_exit(void);

/* Shows the frozen frame, and waits until there is a command or `must_resume` is set. */
void hold_wait(struct session *session);

/* Does a short part of a long job, and returns the progress. At 1 the job is done. */
typedef double hold_step(struct session *session, void *job);

/* Runs the job, and serves the window between its steps. False if it was cancelled. */
bool hold_work(struct session *session, const char *label, hold_step *step, void *job);
