/* Noticing a signal that asks the app to end, so that a freeze does not stand in its way. */
#pragma once

#include <stdbool.h>

/* The app's own handlers still run. */
void signals_begin_watch(void);
void signals_end_watch(void);
bool signals_have_arrived(void);
