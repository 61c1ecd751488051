/* The end of the session, and of the app's process. */
#pragma once

/*
 * These need the lock, and end the session for good. From then on the app runs as it does alone.
 * The first is for `quit`: it finishes all files, answers the request, and returns the exit status.
 */
int ending_quit(void);
void ending_step_back(void);

/* On a thread that is about to run the app's exit handlers. */
void ending_before_exit(void);

/* Waits a while for the writers and the last answers. Safe in a signal handler. */
void ending_finish_files(void);

/* Says so if this launch has rendered nothing, and nothing of it still can. */
void ending_report_no_frame(void);
