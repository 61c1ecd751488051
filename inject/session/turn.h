/* The session's lock: one thread at a time does vhud's work on a frame. */
#pragma once

#include <stdbool.h>

/* False, with nothing held, once the session has ended. */
bool turn_take(void);

/* False too if another thread has the turn. */
bool turn_try(void);

void turn_give_back(void);

/* Gives it back for the last time. */
void turn_end(void);
bool turn_has_ended(void);
