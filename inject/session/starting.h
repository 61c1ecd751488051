/* The start of the session, and of this process's part as a renderer. Both need the lock. */
#pragma once

#include "inject/api/api.h"

/* Takes the launcher's options over. */
void starting_begin(const struct api_ops *api);

/*
 * For each frame. The first one opens the outputs and the control socket: many a process makes a
 * context only to ask it what it can do.
 */
void starting_note_frame(void);
