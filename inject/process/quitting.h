/*
 * `quit` calls exit() where the app had not planned to. This lets the app's exit handlers run to
 * their end all the same, and reports their failure. Nothing here takes a lock.
 */
#pragma once

#include <stdbool.h>

/* On a presenting thread. A thread that vhud starts for the handlers gets its signal mask. */
void quitting_note_signal_mask(void);

/* From here on, the exit is vhud's, unless the app's own has begun. */
void quitting_begin(void);

/*
 * Runs the exit from a present, with none of vhud's locks held. It returns, so that the thread can
 * go on, if the handlers run on another thread and wait for this one.
 */
void quitting_exit(int status);

/* Runs it for an app that presents no frames, and returns at once. */
void quitting_exit_from_new_thread(int status);

/* Before each present. While the handlers run elsewhere, it waits until they need this thread. */
void quitting_pause_thread(void);

/* As the app calls exit(). It does not return if that would cut the handlers short. */
void quitting_before_exit(int status);

/* As the app calls _exit(). Returns the status to end with. Safe in a signal handler. */
int quitting_before_immediate_exit(int status);

/* Whether a signal handler is vhud's, which stands in for the default action. */
bool quitting_is_crash_reporter(void (*handler)(int number));
