/* Carrying the queue's commands out. Both need the session's lock. */
#pragma once

/* Runs the queue as far as the state of the frame allows. */
void commands_run(void);

/* At a present. If a command freezes the frame, it serves the freeze until the app may go on. */
void commands_run_until_resumed(void);
