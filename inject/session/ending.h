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

/* As the session starts. From then on, the recording learns the status that the app exits with. */
void ending_watch_status(void);

/* For _exit(): finishes the files, and returns the status to end with. Safe in a signal handler. */
int ending_exit_at_once(int status);
