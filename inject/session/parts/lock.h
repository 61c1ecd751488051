/*
 * The session's lock: one thread at a time does vhud's work on a frame. It guards the state of
 * every part in this folder, and is never held across the app's own present.
 */
#pragma once

#include <stdbool.h>

/* False, with nothing held, once the session has ended. */
bool session_lock(void);

/* False too if another thread holds it. */
bool session_try_lock(void);
void session_unlock(void);

/* Whether this thread holds it, for assertions. */
bool session_is_locked(void);

/* Ends the session for good: nobody gets the lock once this thread has released it. */
void session_retire_lock(void);
bool session_has_ended(void);
