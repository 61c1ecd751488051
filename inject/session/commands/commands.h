/* Carrying the queue's commands out. Each needs the session's lock. */
#pragma once

#include <stdbool.h>

/* Runs the queue as far as the state of the frame allows. */
void commands_run(void);

/* At a present. If a command freezes the frame, it serves the freeze until the app may go on. */
void commands_run_until_resumed(void);

/* For an app that is not presenting: also runs those behind a command that waits for a frame. */
void commands_run_idle(bool may_quit);
