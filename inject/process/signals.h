/* Noticing a signal that asks the app to end, so that a freeze does not stand in its way. */
#pragma once

#include <signal.h>
#include <stdbool.h>

/* The app's own handlers still run. */
void signals_begin_watch(void);
void signals_end_watch(void);

/* It also starts to watch handlers that the app has set since. */
bool signals_have_arrived(void);

/* For any thread, and safe in a handler. */

/* One of the app's threads has taken this signal by waiting for it. */
void signals_note_taken(int number);

/* The app's own handler in place of vhud's wrapper of it. Any other comes back as it is. */
sighandler_t signals_unwrap(sighandler_t handler);
