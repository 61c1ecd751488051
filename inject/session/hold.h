/* Holding the app inside its present. Meanwhile vhud is the window's event loop. */
#pragma once

#include "inject/session/state.h"

/* The frame must have been recorded. */
void hold_begin(struct session *session);
void hold_end(struct session *session);

/* Shows the frozen frame, and waits until there is a command or `must_resume` is set. */
void hold_wait(struct session *session);

enum hold_profiling {
    PROFILING_DONE,
    PROFILING_CANCELLED,
    PROFILING_FAILED,
};

/* Replaces the session's profile, serving the window between the passes. */
enum hold_profiling hold_profile(struct session *session, struct error *error);
